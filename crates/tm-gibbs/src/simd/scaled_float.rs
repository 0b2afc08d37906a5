//! Products that neither overflow nor underflow.
//!
//! A post's weight is a product of many factors, and its first half may favour a component that its second
//! half rules out. So every component keeps its own exponent, and no number is ever denormal.

use fearless_simd::{f32x16, i32x16, prelude::*};

use crate::simd::{LANES, load, vectors};

const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;
const MANTISSA: i32 = (1 << MANTISSA_BITS) - 1;
const BIAS: i32 = 127;
const ONE: i32 = BIAS << MANTISSA_BITS;

/// The exponent of padding and of zeros, below anything that a product can reach.
const ZERO_EXPONENT: i32 = -(1 << 30);
/// How far below the largest number of a row [`ScaledFloat::below`] goes, in powers of two.
const DEEPEST_DROP: i32 = 100;

/// Sixteen positive numbers, each `mantissa * 2^exponent`.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct ScaledFloat {
    mantissa: [f32; LANES],
    exponent: [i32; LANES],
}

impl ScaledFloat {
    pub const ONE: Self = Self { mantissa: [1.0; LANES], exponent: [0; LANES] };

    /// A row of `len` numbers: ones for `components`, then padding that is never drawn.
    pub fn ones(components: usize, len: usize) -> Vec<Self> {
        let exponent =
            |first| std::array::from_fn(|lane| if first + lane < components { 0 } else { ZERO_EXPONENT });
        (0..len).step_by(LANES).map(|first| Self { exponent: exponent(first), ..Self::ONE }).collect()
    }

    /// This times `factor * 2^shift`.
    #[inline(always)]
    pub fn times<S: Simd>(&self, simd: S, factor: f32x16<S>, shift: i32) -> Self {
        let bits: i32x16<S> = (load(simd, &self.mantissa) * factor).bitcast();
        Self {
            mantissa: ((bits & MANTISSA) | ONE).bitcast::<f32x16<S>>().to_array(),
            exponent: (self.exponents(simd) + (bits >> MANTISSA_BITS) + (shift - BIAS)).to_array(),
        }
    }

    /// This times `factor`; where that is 0, a number that is never drawn.
    #[inline(always)]
    pub fn times_or_zero<S: Simd>(&self, simd: S, factor: f32x16<S>) -> Self {
        let product = self.times(simd, factor, 0);
        let exponent =
            factor.simd_gt(0.0).select(product.exponents(simd), i32x16::splat(simd, ZERO_EXPONENT));
        Self { exponent: exponent.to_array(), ..product }
    }

    /// Multiplies `row` by weights from 0 to 1, as the last step before [`below`](Self::below). Where a weight is 0,
    /// it leaves the one mantissa that `below` takes to exactly 0.
    #[inline(always)]
    pub fn apply_weights<S: Simd>(simd: S, row: &mut [Self], weights: &[f32]) {
        let vanishing = f32x16::splat(simd, f32::from_bits((DEEPEST_DROP << MANTISSA_BITS) as u32));
        for (number, weights) in row.iter_mut().zip(vectors(weights)) {
            let weights = load(simd, weights);
            *number = number.times_or_zero(simd, weights);
            number.mantissa = weights.simd_gt(0.0).select(load(simd, &number.mantissa), vanishing).to_array();
        }
    }

    #[inline(always)]
    pub fn times_scaled<S: Simd>(&self, simd: S, other: &Self) -> Self {
        let exponent = (self.exponents(simd) + other.exponents(simd)).to_array();
        Self { exponent, ..*self }.times(simd, load(simd, &other.mantissa), 0)
    }

    /// Sixteen copies of one lane.
    #[inline(always)]
    pub fn splat(&self, lane: usize) -> Self {
        Self { mantissa: [self.mantissa[lane]; LANES], exponent: [self.exponent[lane]; LANES] }
    }

    /// Takes one lane from `other`. Whole vectors are written, since reading one after a narrower write stalls.
    #[inline(always)]
    pub fn take_lane<S: Simd>(&mut self, simd: S, lane: usize, other: &Self) {
        let there = fearless_simd::mask32x16::from_bitmask(simd, 1 << lane);
        self.mantissa = there.select(load(simd, &other.mantissa), load(simd, &self.mantissa)).to_array();
        self.exponent = there.select(other.exponents(simd), self.exponents(simd)).to_array();
    }

    /// The largest exponent in `row`.
    #[inline(always)]
    pub fn top<S: Simd>(simd: S, row: &[Self]) -> i32 {
        let mut top = i32x16::splat(simd, ZERO_EXPONENT);
        for number in row {
            top = top.max(number.exponents(simd));
        }
        top.reduce_max()
    }

    /// The numbers over `2^top`. Those too small to matter become `2^-100` or so.
    #[inline(always)]
    pub fn below<S: Simd>(&self, simd: S, top: i32) -> f32x16<S> {
        let drop = (self.exponents(simd) - top).max(-DEEPEST_DROP);
        (load(simd, &self.mantissa).bitcast::<i32x16<S>>() + (drop << MANTISSA_BITS)).bitcast()
    }

    #[inline(always)]
    fn exponents<S: Simd>(&self, simd: S) -> i32x16<S> {
        i32x16::load_array_ref(simd, &self.exponent)
    }
}

/// A [`ScaledFloat`] held in registers while factors are multiplied into it.
#[derive(Clone, Copy)]
pub(crate) struct Product<S: Simd> {
    /// Multiply this directly. After each rescaling it is a mantissa times [`Rescaling::start`].
    pub value: f32x16<S>,
    exponent: i32x16<S>,
}

impl<S: Simd> Product<S> {
    #[inline(always)]
    pub fn of(simd: S, number: &ScaledFloat, rescaling: Rescaling) -> Self {
        Self { value: load(simd, &number.mantissa) * rescaling.start(), exponent: number.exponents(simd) }
    }

    /// Moves the exponent out of the value. Each call adds the same constant to every exponent.
    #[inline(always)]
    pub fn rescale(&mut self, rescaling: Rescaling) {
        let bits: i32x16<S> = self.value.bitcast();
        self.exponent += bits >> MANTISSA_BITS;
        self.value = ((bits & MANTISSA) | rescaling.start().to_bits() as i32).bitcast();
    }

    /// The product times `share`, which may be 0, up to a constant that depends on the number of rescalings.
    #[inline(always)]
    pub fn finish(self, simd: S, share: f32x16<S>) -> ScaledFloat {
        let bits: i32x16<S> = self.value.bitcast();
        let mantissa: f32x16<S> = ((bits & MANTISSA) | ONE).bitcast();
        let exponent = self.exponent + (bits >> MANTISSA_BITS);
        ScaledFloat { mantissa: mantissa.to_array(), exponent: exponent.to_array() }
            .times_or_zero(simd, share)
    }
}

/// How often a product of plain floats must have its exponent moved out, if it is to stay in range.
#[derive(Clone, Copy)]
pub(crate) struct Rescaling {
    /// The number of factors between rescalings.
    pub interval: usize,
    /// A product starts from `2^-shift`, to centre it in the range of `f32`.
    pub shift: i32,
}

impl Rescaling {
    /// For factors from `least` to `most`.
    pub fn between(least: f64, most: f64) -> Self {
        let (down, up) = (-libm::ilogb(least).min(0), libm::ilogb(most).max(0) + 1);
        let len = (250 / (down + up)).max(1);
        Self { interval: len as usize, shift: len * (up - down) / 2 }
    }

    #[inline(always)]
    pub fn start(self) -> f32 {
        f32::from_bits(((BIAS - self.shift) << MANTISSA_BITS) as u32)
    }
}
