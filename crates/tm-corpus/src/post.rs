/// One post as its author wrote it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Post {
    /// The source's id, digit for digit. Readers give a post without one its row number.
    pub id: String,
    /// Posts with no author share one anonymous author.
    pub author: Option<String>,
    /// The raw text.
    pub text: String,
    /// Seconds since the Unix epoch.
    pub time: Option<i64>,
    /// The columns that the reader was asked to carry along, in the order asked for.
    pub extra: Vec<String>,
}

impl Post {
    /// Sets the author.
    #[must_use]
    pub fn by(mut self, author: impl Into<String>) -> Self {
        self.author = Some(author.into());
        self
    }
}

impl From<String> for Post {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl From<&str> for Post {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<&String> for Post {
    fn from(text: &String) -> Self {
        text.clone().into()
    }
}

impl From<&&str> for Post {
    fn from(text: &&str) -> Self {
        (*text).into()
    }
}

impl From<&Post> for Post {
    fn from(post: &Post) -> Self {
        post.clone()
    }
}
