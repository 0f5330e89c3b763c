//! report.html

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::class::{Class, assert_has, player, steady};

/// In game 1 `careless` has three in a row, does not finish it, and loses in 8 moves.
fn careless_against_straight() -> Class {
    let playing = |cells| player(&format!("(ABPlay (list-ref '({cells}) (quotient (length ABGame) 2)))"));
    let class = Class::of(&[("careless.scm", playing("0 1 2 22")), ("straight.scm", playing("48 53 58 63"))]);
    class.text("tournament . --out out");
    class
}

#[test]
fn the_journal_names_a_move_that_threw_the_game_away() {
    let journal = careless_against_straight().read("out/journal.jsonl");
    let mut records = journal.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let thrown = records.find(|record| record["number"] == 1).unwrap()["thrown_away"].take();
    let index = thrown["index"].as_u64().unwrap();
    assert!(index <= 6 && index.is_multiple_of(2) && thrown["loses"] == true, "{thrown}");
}

#[test]
#[ignore = "needs Chromium"]
fn a_game_is_replayed_from_the_crosstable_by_keyboard() {
    let class = careless_against_straight();
    let mut page = Browser::open(&class.path("out/report.html"));
    assert_eq!(page.text("#standings tbody th"), "straight");
    assert_eq!(page.count("#crosstable a"), 4);
    page.evaluate("document.querySelector('#crosstable a').click()");
    page.wait_for("document.querySelector('.replay').open");
    assert_eq!((page.text(".replay .status"), page.count(".board .tile")), ("careless starts.".into(), 64));
    ["ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"].iter().for_each(|key| page.press(key));
    assert_eq!((page.text(".replay .status"), page.count(".board .marker")), ("2. straight plays (1 1 4)".into(), 2));
    assert_eq!(page.count(".board .lit"), 0);
    page.press("End");
    assert_eq!(page.text(".replay .status"), "straight beats careless with four in a line.");
    assert_eq!([".marker", ".lit", ".beam"].map(|part| page.count(&format!(".board {part}"))), [8, 4, 1]);
    page.press("t");
    assert_has(&page.text(".thrown"), "careless played");
    assert_eq!([".tile.mistake", ".tile.better"].map(|part| page.count(&format!(".board {part}"))), [1, 1]);
    page.press("n");
    page.wait_for("document.querySelector('.replay .status').textContent === 'straight starts.'");
    page.press(" ");
    page.wait_for("document.querySelector('.board .marker') !== null");
    page.press("Escape");
    page.wait_for("!document.querySelector('.replay').open && location.hash === ''");
    assert_eq!(json!(page.complaints), json!([]));
}

#[test]
#[ignore = "needs Chromium"]
fn names_greetings_and_errors_stay_text() {
    let (name, markup) = ("<img src=x onerror=document.title=1>", "</script></pre><!--<img src=x>");
    let rude = player(&format!("(error {markup:?})")).replace("Hello from AB!", &format!("\\e[31m{markup}"));
    let class = Class::of(&[(&format!("{name}.scm"), rude), ("plain.scm", steady()), ("<img>.scm", String::new())]);
    class.text("tournament . --out out");
    let mut page = Browser::open(&class.path("out/report.html"));
    assert_eq!((page.text("#vote h3"), page.text("#vote .ink1")), (name.into(), markup.into()));
    assert_eq!(page.text("#vote pre + pre"), "AB sees 7");
    page.evaluate("location.hash = '#game-1'");
    page.wait_for("document.querySelector('.replay').open");
    assert_eq!(page.text(".sides .side0"), name);
    assert_has(&page.text(".fault"), markup);
    assert_eq!((page.count("img"), json!(page.complaints)), (0, json!([])));
}

#[test]
#[ignore = "needs Chromium"]
fn connect_four_is_replayed_on_a_flat_board() {
    let class = Class::of(&[("left.scm", player("(ABMarkMove 1)")), ("right.scm", player("(ABMarkMove 7)"))]);
    class.text("tournament . --game connect4 --out out");
    let mut page = Browser::open(&class.path("out/report.html#game-2"));
    page.press("End");
    assert_eq!([".tile", ".marker", ".lit"].map(|part| page.count(&format!(".board {part}"))), [42, 7, 4]);
    assert_eq!((page.text(".moves li"), json!(page.complaints)), ("1. column 7".into(), json!([])));
}
