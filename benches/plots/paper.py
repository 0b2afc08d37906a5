"""Draws figures 3 to 6 from the results that `experiments paper` passes on standard input."""

import json
import sys
from pathlib import Path
from statistics import mean
from typing import Any

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure

Json = dict[str, Any]

BLUE, ORANGE, GREEN, GREY = "#0072b2", "#d55e00", "#009e73", "#888888"
TOPIC_MODELS = {"MTM": BLUE, "SLDA": ORANGE, "LDA": GREEN}
SENTIMENT_MODELS = {"MSTM": BLUE, "ASUM": ORANGE, "JST": GREEN}


def draw_lines(
    axes: Axes, lines: list[Json], colours: dict[str, str], score: str
) -> None:
    """A score against K. A bar spans the seeds."""
    for line in lines:
        family = line["model"].split()[0]
        if family not in colours or len(line["points"]) < 2:
            continue
        topics = [point["topics"] for point in line["points"]]
        values = [[run[score] for run in point["seeds"]] for point in line["points"]]
        is_default = line["preset"] == "default"
        colour = "black" if is_default else colours[family]
        axes.plot(
            topics,
            [mean(seeds) for seeds in values],
            "o--" if line["model"].endswith("post") else "o-",
            color=colour,
            markersize=3,
            label=line["model"] + (", defaults" if is_default else ""),
        )
        axes.vlines(
            topics,
            [min(seeds) for seeds in values],
            [max(seeds) for seeds in values],
            colour,
        )
        axes.set_xticks(topics)
    axes.set_xlabel("topics")


def against_topics(results: Json, colours: dict[str, str], score: str) -> Figure:
    figure = Figure(figsize=(7, 3.4), layout="constrained")
    axes = figure.subplots()
    draw_lines(axes, results["lines"], colours, score)
    if score == "perplexity":
        axes.axhline(results["no_topics"], color=GREY, linestyle=":", label="one topic")
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter("{x:.0f}")
        axes.yaxis.set_minor_formatter("{x:.0f}")
        axes.set_ylabel("held-out perplexity")
    else:
        axes.axhline(50, color=GREY, linestyle=":", label="chance")
        axes.set_ylabel("accuracy on Sentiment140, %")
    figure.legend(loc="outside right upper", frameon=False)
    return figure


def hashtag_ratios(runs: list[Json]) -> Figure:
    """A bar for each topic, divided as its posts are between people and bots."""
    figure = Figure(figsize=(7, 0.6 + 2 * len(runs)), layout="constrained")
    for axes, run in zip(figure.subplots(len(runs), squeeze=False)[:, 0], runs):
        topics = run["topics"]
        by_bots = [
            topic["ratio"] * topic["bot_posts"] / max(topic["posts"], 1)
            for topic in topics
        ]
        axes.bar(
            range(len(topics)),
            [topic["ratio"] for topic in topics],
            color=BLUE,
            label="people's share",
        )
        axes.bar(range(len(topics)), by_bots, color=ORANGE, label="bots' share")
        axes.axhline(run["threshold"], color="black", linestyle=":", label="threshold")
        axes.set_title(
            "published settings" if run["preset"] == "paper" else "defaults", loc="left"
        )
        axes.set_ylabel("hashtags a word")
    axes.set_xlabel("topic")
    figure.legend(
        *axes.get_legend_handles_labels(), loc="outside right upper", frameon=False
    )
    return figure


def main() -> None:
    rcParams.update(
        {"font.size": 9, "axes.spines.top": False, "axes.spines.right": False}
    )
    results = json.load(sys.stdin)
    figures = {
        "hashtag-ratios": hashtag_ratios(results["spam"]),
        "mtm-perplexity": against_topics(results, TOPIC_MODELS, "perplexity"),
        "mstm-perplexity": against_topics(results, SENTIMENT_MODELS, "perplexity"),
        "mstm-accuracy": against_topics(results, SENTIMENT_MODELS, "accuracy"),
    }
    paths = [str(Path(results["folder"]) / f"{name}.png") for name in figures]
    for figure, path in zip(figures.values(), paths):
        figure.savefig(path, dpi=110)
    json.dump(paths, sys.stdout)


if __name__ == "__main__":
    main()
