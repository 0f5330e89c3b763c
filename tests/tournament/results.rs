//! Standings, in each of their forms.

use predicates::str::contains;
use serde_json::{Value, json};

use crate::class::{Class, assert_has, each, erratic, named, player, steady};

fn class() -> Class {
    Class::of(&[("a.scm", steady()), ("b.scm", erratic()), ("c.scm", erratic()), ("broken.scm", player("(car 1)"))])
}

#[test]
fn a_seed_gives_the_same_games_for_any_number_of_jobs() {
    let class = class();
    let play = |flags| class.json(&format!("tournament . builtin:random builtin:blocker --games 4 {flags}"));
    let results = play("--seed 1 --jobs 1");
    assert_eq!(results, play("--seed 1 --jobs 5"));
    assert_ne!(results["games"], play("--seed 2")["games"]);
}

#[test]
fn standings_agree_with_a_naive_count() {
    let results = class().json("tournament . builtin:blocker --games 6 --seed 4");
    let games = results["games"].as_array().unwrap();
    for standing in results["standings"].as_array().unwrap() {
        let name = &standing["name"];
        let own = || games.iter().filter(|game| game["first"] == *name || game["second"] == *name);
        let [wins, draws] = [name, &Value::Null].map(|winner| own().filter(|game| game["winner"] == *winner).count());
        let expected = json!([wins as f64 + draws as f64 / 2.0, wins, draws, 24 - wins - draws]);
        assert_eq!(json!(["points", "wins", "draws", "losses"].map(|field| &standing[field])), expected);
    }
    assert_eq!(named(&results["standings"], "broken")["forfeits"], 24);
}

#[test]
fn a_full_cube_without_a_line_is_a_draw() {
    let order = include_str!("draw.txt");
    let scripted = player(&format!("(ABMarkMove (ABCell (- (list-ref '({order}) (length ABGame)) 1)))"));
    let results = Class::of(&[("a.scm", scripted)]).json("match a.scm a.scm --games 1");
    assert_eq!(json!([results["games"][0]["winner"], results["games"][0]["reason"]]), json!([null, "full"]));
    assert_eq!(each(&results["standings"], "points"), json!([0.5, 0.5]));
}

#[test]
fn the_perfect_player_wins_when_it_starts() {
    let results = Class::of(&[]).json("match builtin:perfect builtin:blocker --games 1");
    assert_eq!(results["games"][0]["winner"], "builtin:perfect");
}

#[test]
fn the_text_has_standings_a_crosstable_and_grouped_forfeits() {
    let class = Class::of(&[("a.scm", steady()), ("b.scm", steady()), ("broken.scm", player("(car 1)"))]);
    let text = class.text("tournament . --seed 1");
    let squeezed =
        text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect::<String>();
    for part in [
        "3 entrants, 6 games under Steel, seed 1",
        "Rank Entrant Points break Won Drawn Lost given received move move\n1 a 3 1 3 0 1 0 2 ",
        "\n3 broken 0 0 0 4 4 0 ",
        "Ties are broken by",
        "1 a · 1 2\n2 b 1 · 2\n3 broken 0 0 ·\n",
        "broken forfeited 4 games by an error",
        "--> broken.scm:8:",
        "(load \"./broken.scm\") (ABStartGame) (ABMakeMove)\n",
    ] {
        assert_has(&squeezed.replace(r"\\", "/"), part);
    }
}

#[test]
#[cfg(unix)] // Windows allows no such names.
fn names_stay_text_in_a_terminal_and_a_spreadsheet() {
    let columns = player("(error \"\\e[2Jgone\")");
    let class = Class::of(&[("=1+1,\"x\".scm", columns.clone()), ("\x1b[2J.scm", columns)]);
    let output = class.command("tournament . --out out").env("CLICOLOR_FORCE", "1").output().unwrap();
    assert!(output.status.success() && !String::from_utf8_lossy(&output.stdout).contains("\x1b[2J"));
    let sheet = "rank,name,points,wins,draws,losses,forfeits,forfeits_received,file,student_name,id,late\n\
                 1,\\u{1b}[2J,1.0,1,0,1,1,1,./\\u{1b}[2J.scm,,,\n\
                 1,\"'=1+1,\"\"x\"\"\",1.0,1,0,1,1,1,\"./=1+1,\"\"x\"\".scm\",,,\n";
    assert_eq!(class.read("out/standings.csv"), sheet);
}

#[test]
#[cfg(unix)]
fn jobs_fit_the_limit_on_open_files() {
    let class = Class::of(&[]);
    (0..14).for_each(|number| class.write(&format!("{number}.scm"), player("(sleep 0.01) (ABMarkMove 1)")));
    let cramped = "ulimit -n 100; exec \"$0\" tournament . --game connect4 --jobs 64";
    let mut shell = assert_cmd::Command::new("sh");
    shell.args(["-c", cramped, env!("CARGO_BIN_EXE_qubic")]).current_dir(class.path(""));
    shell.assert().success().stdout(contains("14 entrants, 182 games"));
}

#[test]
fn wrong_usage_exits_with_2() {
    let class = class();
    class.write("nothing/notes.txt", "");
    for (arguments, complaint) in [
        ("tournament . --games 3", "even"),
        ("tournament . --games 999999999998", "limit"),
        ("tournament . --jobs 0", "--jobs"),
        ("tournament . --move-seconds NaN", "0.01 to 86400"),
        ("tournament . --memory-mb 0", "--memory-mb"),
        ("tournament missing", "cannot read missing"),
        ("tournament nothing", "no .scm"),
        ("tournament . human", "qubic match"),
        ("match . a.scm", "holds 4 programs"),
        ("match a.scm builtin:best", "builtin:perfect"),
        ("match a.scm builtin:perfect --game connect4", "only qubic"),
    ] {
        class.run(arguments).code(2).stderr(contains(complaint));
    }
}

#[test]
fn a_match_against_a_file_that_cannot_play_fails_with_the_reason() {
    let class = Class::of(&[("empty.scm", String::new())]);
    class
        .run("match empty.scm builtin:random")
        .code(1)
        .stdout(contains("does not define"))
        .stderr(contains("needs two"));
}

#[test]
fn the_reference_enters_without_a_file() {
    let class = Class::of(&[]);
    assert_eq!(class.json("match builtin:reference builtin:random --seed 1")["standings"][0]["wins"], 2);
    class.run("match builtin:reference builtin:random --game 5x5").code(2).stderr(contains("plays only qubic"));
}
