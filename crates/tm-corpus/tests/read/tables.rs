//! Delimited text and plain text as people save them.

use tm_corpus::Skipped;

use crate::*;

const CLEAN: &str = "id,author,text\n1234567890123456789,kim,late again\n2,lee,café open\n";

#[test]
fn a_table_gives_its_posts() {
    let first = Post { id: "1234567890123456789".into(), ..Post::from("late again").by("kim") };
    assert_eq!(read(CLEAN), [first, Post { id: "2".into(), ..Post::from("café open").by("lee") }]);
    let expected = r#"2 posts from CSV (text: "text", author: "author", id: "id")"#;
    assert_eq!(summary(CLEAN).to_string(), expected);
}

#[test]
fn every_way_of_saving_gives_the_same_posts() {
    for delimiter in [",", ";", "\t", "|", ", "] {
        for line_end in ["\n", "\r\n", "\r", "\r\r\n"] {
            for above in [
                "",
                "\u{feff}",
                "My tweets\n",
                "Tweets\n\n",
                "# id, text\n# v2\n",
                "sep=,\n",
                "Query,rail\nRows,2\n\n",
            ] {
                for below in ["", "\n\n", ",,\n", "  \n"] {
                    let file =
                        format!("{above}{CLEAN}{below}").replace(',', delimiter).replace('\n', line_end);
                    assert_eq!(read(&file), read(CLEAN), "{file:?}");
                }
            }
        }
    }
    assert_eq!(read(CLEAN.trim_end()), read(CLEAN));
    assert_eq!(read(CLEAN.replace('\n', ",\n")), read(CLEAN));
    assert_eq!(read(CLEAN.replace("id,author,text", "Tweet ID,Screen Name,FULL_TEXT")), read(CLEAN));
}

#[test]
fn a_title_may_hold_the_delimiter() {
    assert_eq!(texts("Rail posts, May\nlabel,text\ngood,on time\nbad,late\n"), ["on time", "late"]);
}

#[test]
fn skipped_and_empty_rows_are_counted() {
    let file = "Export\n\nid,text\n1,a\n\n,\n2,\n\u{feff}id,text\n3,\"b\nc\"\n";
    assert_eq!(texts(file), ["a", "", "b\nc"]);
    let summary = summary(file);
    assert_eq!((summary.posts, summary.empty, summary.multiline), (3, 1, 1));
    assert_eq!(
        summary.skipped,
        [(Skipped::Title, 1), (Skipped::Blank, 3), (Skipped::RepeatedHeader, 1)].into()
    );
}

#[test]
fn encodings() {
    let utf16 =
        |file: &str, bytes: fn(u16) -> [u8; 2]| file.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let encoded = |label: &str| ReadOptions { encoding: Some(label.into()), ..defaults() };
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(read(utf16(&format!("\u{feff}{CLEAN}"), bytes)), read(CLEAN));
    }
    let unmarked = utf16(&CLEAN.replace('é', "e"), u16::to_le_bytes);
    assert_refused(&unmarked, &defaults(), &["utf-16le", "`ReadOptions::encoding`"]);
    assert_eq!(read_with(&unmarked, &encoded("utf-16le")).len(), 2);

    let latin: Vec<_> = CLEAN.chars().map(|c| c as u8).collect();
    assert_eq!(read_with(&latin, &encoded("Latin-1")), read(CLEAN));
    assert_refused(&latin, &defaults(), &["line 3 ", "UTF-8", "`ReadOptions::encoding`"]);
    assert_refused(b"text\nok\n\x81 \n", &encoded("shift_jis"), &["line 3 ", "Shift_JIS"]);
    assert_refused(CLEAN, &encoded("klingon"), &["unknown encoding"]);
    let late = [b"text\n", "a post\n".repeat(100_000).as_bytes(), b"\xff\n"].concat();
    assert_refused(late, &defaults(), &["line 100002 "]);
}

#[test]
fn quotes_in_an_unquoted_tsv_are_text() {
    let sets: [&[&str]; 5] = [
        &["\"never closed", "plain", "last"],
        &["\"opens here", "plain", "a screen of 27\""],
        &["\"Hello\" she said", "\"all of it\"", "\""],
        &["\"all of it\"", "plain"],
        &["he said \"no\"", "\"yes, all of it\"", "\"\""],
    ];
    for posts in sets {
        for (header, row) in [("author\ttext\n", "kim\t_\n"), ("text\tlabel\n", "_\tgood\n")] {
            let rows: String = posts.iter().map(|post| row.replace('_', post)).collect();
            assert_eq!(texts(format!("{header}{rows}")), posts);
        }
    }
}

#[test]
fn rows_are_not_merged_even_if_each_seems_quoted() {
    assert_eq!(texts("author\ttext\na\t\"all of it\"\nb\t\"opens\nc\tends\"\n")[1..], ["\"opens", "ends\""]);
}

#[test]
fn quotes_that_first_come_after_the_sample_are_read_as_well() {
    let start = format!("author\ttext\n{}", "kim\tplain\n".repeat(40_000));
    assert_eq!(texts(format!("{start}a\t\"one\nb\ttwo\"\n"))[40_000..], ["\"one", "two\""]);
    assert_eq!(texts(format!("{start}a\t\"one\n\"\"two\"\"\"\n"))[40_000..], ["one\n\"two\""]);
}

#[test]
fn quoted_tsv_from_pandas_excel_and_r() {
    assert_eq!(
        texts("\ttext\n0\t\"said \"\"hi\"\"\"\n1\t\"a\nb\"\n2\tx, y\n"),
        ["said \"hi\"", "a\nb", "x, y"]
    );
    assert_eq!(texts("id\ttext\r\n1\t\"x, y\"\r\n2\tplain\r\n"), ["x, y", "plain"]);
    assert_eq!(texts("\"id\"\t\"text\"\n1\t\"said \\\"hi\\\"\"\n2\t\"plain\"\n"), ["said \"hi\"", "plain"]);
    assert_eq!(texts("\"id\"\t\"text\"\n\"1\"\t\"a\n2\tb\"\n\"3\"\t\"c\"\n"), ["a\n2\tb", "c"]);
}

#[test]
fn a_bad_row_names_its_line_or_is_counted() {
    for (row, cause) in [
        ("2,a,b,c", "more than the table's 3"),
        ("2", "has 1 of"),
        ("2,\"said \"no\", twice\",x", "not doubled"),
        ("2,x,\"cut off", "never closed"),
    ] {
        let file = format!("n,text,label\n1,\"two\nlines\",x\n{row}\n3,fine,x\n");
        assert_refused(&file, &defaults(), &["line 4:", cause, "`ReadOptions::skip_bad_rows`"]);
        let (posts, summary) = try_read(&file, &ReadOptions { skip_bad_rows: true, ..defaults() }).unwrap();
        assert_eq!((posts.len(), &*posts[1].id, summary.skipped[&Skipped::Bad]), (2, "3", 1));
    }
    assert_refused("id\ttext\r1\tbroken\rin two\r", &defaults(), &["line 3:"]);
}

#[test]
fn a_short_row_is_told_from_one_that_is_broken_in_two() {
    assert_eq!(texts("n,text,label\n1,a\n2,\"b, c\"\n3,d,x\n4,e\n"), ["a", "b, c", "d", "e"]);
    for broken in ["1,first\nhalf,x,y", "1,first\nmiddle\nhalf,x,y", "1,a,first\nhalf,y"] {
        let file = format!("n,text,label,note\n{broken}\n2,fine,x\n3,too,x\n");
        assert_refused(&file, &defaults(), &["line 2:", "line break"]);
        assert_eq!(texts_with(&file, &ReadOptions { skip_bad_rows: true, ..defaults() }), ["fine", "too"]);
    }
}

#[test]
fn a_last_column_of_text_may_hold_the_delimiter_unless_the_writer_quotes() {
    assert_eq!(texts("id,text\n1,late, again\n2,fine\n"), ["late, again", "fine"]);
    assert_refused("id,text\n1,\"late, again\"\n2,a,b\n", &defaults(), &["line 3:", "more than"]);
    assert_refused("id,text\n1,7,late\n2,8,fine\n", &defaults(), &["line 2:", "more than"]);
}

#[test]
fn stray_quotes_do_not_join_the_posts_of_one_column() {
    let file = "text\n\"opens here\nplain\na screen of 27\"\n";
    assert_refused(file, &defaults(), &["line 2 opens a quote", "`ReadOptions::quoted: Some(false)`"]);
    for (quoted, posts) in [(true, 1), (false, 3)] {
        assert_eq!(texts_with(file, &ReadOptions { quoted: Some(quoted), ..defaults() }).len(), posts);
    }
}

#[test]
fn a_file_with_no_posts_or_mostly_empty_ones_is_refused() {
    for file in ["id,text\n", "[]", "{\"limit\": {}}"] {
        assert_refused(file, &defaults(), &["there are no posts"]);
    }
    assert_refused(
        "visibility,text\ndirect,hi\n",
        &defaults(),
        &["there are no posts", "`ReadOptions::include_private`"],
    );
    let file = "id,text\n1,\n2,\n3,\n4,hi\n";
    assert_refused(file, &defaults(), &["most posts are empty", "3 with no text", "`ReadOptions::text`"]);
    assert_eq!(texts_with(file, &ReadOptions { skip_bad_rows: true, ..defaults() }).len(), 4);
}

#[test]
fn a_first_row_of_data_is_not_taken_for_a_header() {
    let sentiment140 =
        "\"0\",\"14\",\"Mon Apr 06 22:19:45 PDT 2009\",\"NO_QUERY\",\"kim\",\"oh, no\"\n".repeat(2);
    for header in [None, Some(false)] {
        let (author, id, time) = (Some(5.into()), Some(2.into()), Some(3.into()));
        let options = ReadOptions { author, id, time, header, extra: vec![1.into()], ..text_column("6") };
        let post = Post {
            id: "14".into(),
            time: Some(1_239_081_585),
            extra: vec!["0".into()],
            ..Post::from("oh, no").by("kim")
        };
        assert_eq!(read_with(&sentiment140, &options), [post.clone(), post]);
    }
    assert_refused(&sentiment140, &defaults(), &["`ReadOptions::text`", "NO_QUERY"]);

    assert_eq!(texts_with("kim\tthe train is late\nlee\tok\n", &text_column("2")).len(), 2);
    assert_eq!(texts_with("good,yay\nbad,no\ngood,ok\n", &text_column("2")).len(), 3);
    assert_eq!(texts_with("7,tweet,hello\n8,reply,there\n", &text_column("3")), ["hello", "there"]);
    assert_eq!(texts_with("a\tthe first post\nb\ttext\nc\tlast\n", &text_column("2")).len(), 3);
    assert_eq!(texts_with("who,said\nkim,hello\n", &text_column("2")), ["hello"]);
    assert_eq!(texts_with(",no author here\nkim,hello\n", &text_column("2")), ["no author here", "hello"]);
    assert_eq!(texts_with("Survey,,\nn,who,said\n1,kim,hello\n", &text_column("3")), ["hello"]);
    let forced = |header| ReadOptions { header: Some(header), ..text_column("2") };
    assert_eq!(texts_with("who,said\nkim,hello\n", &forced(false)), ["said", "hello"]);
    assert_eq!(texts_with("0,1\nkim,hello\n", &forced(true)), ["hello"]);
}

#[test]
fn names_in_a_post_do_not_make_it_the_header() {
    assert_eq!(texts("text,label\nid;user;tweet,a\n"), ["id;user;tweet"]);
    assert_eq!(texts("text,label\nhello,a\ntweet,user\nbye,b\n"), ["hello", "tweet", "bye"]);
}

#[test]
fn plain_text_keeps_every_line_whole() {
    let sets: [&[&str]; 10] = [
        &["late again, as ever", "coffee, then work", "rain, rain"],
        &["it cost 1,000 euros"],
        &["\"opens here", "plain", "a screen of 27\""],
        &["#monday again", "# not a comment", "a | b; c"],
        &["[video] goal!", "{sigh}"],
        &["[[wiki]] link"],
        &["first", "", "third"],
        &["one", "two", "post", "#text", "a\tb"],
        &["one, two", "three, four", "call, text", "five, six"],
        &["just call", "or write", "or", "else", "user, date, text"],
    ];
    for lines in sets {
        for line_end in ["\n", "\r\n", "\r"] {
            assert_eq!(texts(lines.join(line_end) + line_end + line_end), lines);
        }
    }
    assert_eq!(read("a\n\nb")[2].id, "3");
    assert_eq!(texts_with("text\na,b\n", &ReadOptions { plain_text: true, ..defaults() }), ["text", "a,b"]);
    assert_refused("a,b\nc,d\n", &defaults(), &["`ReadOptions::text`", "`ReadOptions::plain_text`"]);
    assert_eq!(read(""), []);
}

#[test]
fn one_column() {
    assert_eq!(texts("text\n\"a, b\"\n\"\"\n\nc; d\n\"two\nlines\"\n"), ["a, b", "", "c; d", "two\nlines"]);
    assert_eq!(texts("Tweet\na,b\nc,d\n"), ["a,b", "c,d"]);
    assert_eq!(texts("Tweets\n\ntext\nhello\n"), ["hello"]);
    assert_eq!(texts("text\n\"opens\nsaid \"no\"\nends\"\n"), ["\"opens", "said \"no\"", "ends\""]);
    assert_eq!(texts("plain\n\"a, b\"\n\"two\nlines\"\n"), ["plain", "a, b", "two\nlines"]);
    assert_eq!(texts_with("utterance\nhello\n", &text_column("Utterance")), ["hello"]);
}

#[test]
fn other_tables_are_read_by_their_own_columns() {
    let (extra, optional) = (vec!["lemma".into(), "text2".into()], vec!["annotator".into(), "rating".into()]);
    let options = ReadOptions { extra, optional, ..text_column("text1") };
    let posts = read_with("Pairs\n\nLemma;Text 1;Text 2;Rating\nbank;a bank;the bank;4\n", &options);
    assert_eq!(
        (&*posts[0].text, &posts[0].extra[..]),
        ("a bank", &["bank", "the bank", "", "4"].map(String::from)[..])
    );
    assert_refused("lemma,text1\nbank,a bank\n", &options, &["no column \"text2\"", "\"lemma\", \"text1\""]);
    assert_refused(CLEAN, &text_column("4"), &["no column 4"]);
    assert_refused(CLEAN, &text_column("0"), &["no column 0"]);
    assert_refused("plain text\n", &options, &["no column \"text1\""]);
}

#[test]
fn any_delimiter_can_be_named() {
    let delimited = |delimiter| ReadOptions { delimiter: Some(delimiter), ..defaults() };
    assert_eq!(read_with(CLEAN.replace(',', "^"), &delimited(b'^')), read(CLEAN));
    assert_eq!(texts_with("id text\n1 \"a b\"\n", &delimited(b' ')), ["a b"]);
    assert_refused(CLEAN, &delimited(b'"'), &["`ReadOptions::delimiter`"]);
}

#[test]
fn messages_show_no_control_characters() {
    assert_refused("id,text\n\u{1b}[2J\n", &defaults(), &["\\u{1b}[2J"]);
}

#[test]
fn joined_files_are_read_only_if_their_columns_agree() {
    assert_eq!(texts("\u{feff}\"id\",\"text\"\n\"1\",\"hello\"\n".repeat(2)), ["hello", "hello"]);
    let options = ReadOptions { skip_bad_rows: true, ..defaults() };
    assert_refused("text,user\nhello,kim\nuser,text\nlee,bye\n", &options, &["line 3 ", "another order"]);
}

#[test]
fn row_names_from_r_have_no_heading() {
    let file = "\"id\"\t\"text\"\t\"label\"\n\"1\"\t7\t\"hello\"\t\n\"2\"\t8\t\"bye\"\t\"good\"\n";
    assert_eq!(read(file), read("id,text\n7,hello\n8,bye\n"));
    assert_eq!(texts("\"id\",\"text\"\n7,\"hello\",\n8,\"bye\",\n"), ["hello", "bye"]);
}

#[test]
fn a_quote_that_is_not_doubled_leaves_no_quotes_on_ids() {
    let file = "\"id\",\"text\"\r\n\"7\",\"plain\"\r\n\"8\",\"so \"very\" late\"\r\n";
    for delimiter in [",", ", ", "\t"] {
        assert_eq!(read(file.replace(',', delimiter)), read("id,text\n7,plain\n8,so \"very\" late\n"));
    }
}

#[test]
fn a_csv_with_no_quoting_keeps_its_rows_apart() {
    let rows = "id,text\n1,\"opens here\n2,plain\n3,a screen of 27\"\n";
    let apart = ["\"opens here", "plain", "a screen of 27\""];
    assert_eq!(texts(format!("{rows}4,said \"no\" twice\n"))[..3], apart);
    assert_eq!(texts(format!("{rows}4,\"late, again\"\n")).len(), 2);
    assert_eq!(texts("id,text\n1,\"Dear all\nsorry, we are late\"\n").len(), 1);

    let quoted = |quoted| ReadOptions { quoted: Some(quoted), ..defaults() };
    assert_refused(
        rows,
        &ReadOptions { skip_bad_rows: true, ..defaults() },
        &["line 2 ", "`ReadOptions::quoted: Some(false)`"],
    );
    assert_eq!(texts_with(rows, &quoted(false)), apart);
    assert_eq!(texts_with(rows, &quoted(true)), ["opens here\n2,plain\n3,a screen of 27"]);
    assert_eq!(texts_with("id\ttext\n1\t\"all of it\"\n", &quoted(true)), ["all of it"]);
}

#[test]
fn a_column_of_numbers_is_no_text() {
    assert_eq!(texts("tweet,message\n1234567890123456789,hello\nNA,42\n"), ["hello", "42"]);
    assert_eq!(texts("post,comment\n42,first\nhello,second\n"), ["42", "hello"]);
    assert_eq!(texts("text,label\n42,good\n"), ["42"]);
    assert_refused("tweet,label\n1.23457E+18,good\n", &defaults(), &["`ReadOptions::text`", "\"tweet\""]);
}

#[test]
fn lines_that_markdown_draws_are_no_posts() {
    let rows = "| 1234567890123456789 | kim | late again |\n| 2 | lee | café open |\n";
    for rule in ["|---|---|---|", "| :- | :-: | -: |"] {
        let file = format!("| id | author | text |\n{rule}\n{rows}");
        assert_eq!(read(&file), read(CLEAN));
        assert_eq!(summary(&file).skipped, [(Skipped::Title, 1)].into());
    }
    assert_eq!(texts(" id | text\n----+------\n  7 | hello\n"), ["hello"]);
    assert_eq!(read(format!("```csv\n{CLEAN}```\n")), read(CLEAN));
    assert_eq!(texts("label,text\n-,-\n"), ["-"]);
}
