//! What must not depend on `--compile`, beyond what the generated programs try; and `profile`.

use crate::MODES;
use crate::common::{PLAYERS, Run, qubic};

/// The one way in which the prompt answers in every mode.
#[track_caller]
fn in_every_mode(input: &str) -> Run {
    let [off, hot, all] = MODES.map(|mode| Run::of(qubic().args(["--compile", mode]).write_stdin(input)));
    assert_eq!(hot, off);
    assert_eq!(all, off);
    off
}

#[test]
fn a_running_caller_sees_a_redefinition() {
    for change in ["(define (step) 1000)", "(set! step (lambda () 1000))"] {
        let input = format!(
            "(define (step) 1)
             (define (sum n) (if (= n 0) (begin (eval '{change}) 0) (let ([rest (sum (- n 1))]) (+ rest (step)))))
             (for/sum ([i 100]) (step)) (sum 200)"
        );
        assert_eq!(in_every_mode(&input).clean_output(), "100\n200000\n");
    }
}

#[test]
fn a_hot_function_can_be_traced_and_a_continuation_outlives_its_code() {
    let input = "(define again #f) (define (twice n) (* 2 n))
        (define (walk n) (if (= n 0) (call/cc (lambda (k) (set! again k) 1)) (+ (walk (- n 1)) (twice 1))))
        (walk 100) (again 2) (define (twice n) 0) (again 3) (trace twice) (walk 1)";
    assert_eq!(in_every_mode(input).clean_output(), "201\n202\n3\n> (twice 1)\n< 0\n1\n");
}

#[test]
fn tail_calls_take_no_room_and_recursion_goes_a_million_deep() {
    let input = "(define (ping n held) (if (= n 0) 'done (apply pong (list (- n 1) (make-vector 2000 n)))))
        (define (pong n held) (let/ec k (k 1)) (ping n held))
        (define (depth n) (if (= n 0) 0 (+ 1 (depth (- n 1)))))
        (ping 20000 #f) (depth 1000000)";
    assert_eq!(in_every_mode(input).clean_output(), "done\n1000000\n");
}

#[test]
fn what_a_loop_no_longer_needs_does_not_count_against_the_memory_limit() {
    let input = "(define (churn n) (for/sum ([i n]) (vector-length (make-vector (if (< i 60) 1 4000000))))) (churn 70)";
    assert_eq!(in_every_mode(input).clean_output(), "40000060\n");
}

#[test]
fn endless_recursion_is_reported_alike() {
    let input = "(define (deep n) (+ 1 (deep n))) (define (start) (list (deep 0))) (start)";
    in_every_mode(input).failed_saying(&["recursion too deep", "in deep", "while running start"]);
}

#[test]
fn an_error_shows_the_last_calls_with_their_arguments() {
    let input = "(define (nth n items) (if (= n 1) (car items) (nth (- n 1) (cdr items))))
        (define (total board . places)
          (for/sum ([place places])
            (nth place board)))
        (define (judge board last) (list (total board 1 2 3 4 5 6 last)))
        (for ([last 100]) (judge (range 90) (+ last 2)))";
    let calls = "  = while running total, within judge
  = in (nth 1 ()), at line 1
  = in (total (0 1 2 3 4 5 6 7 8 9 10 11 12 … 1 2 3 4 5 …), at line 4
  = in (judge (0 1 2 3 4 5 6 7 8 9 10 11 12 … 91), at line 5
";
    in_every_mode(input).failed_saying(&[calls]);
}

#[test]
fn profile_counts_every_call_and_orders_the_functions_by_their_time() {
    let input = "(define (tiny n) n) (define (busy) (for/sum ([i 1000]) i)) (define (idle) 0)
        (define (work) (for ([i 300]) (tiny i)) (busy))
        (work) (profile (work)) (profile 1)";
    for mode in MODES {
        let output = Run::of(qubic().args(["--compile", mode]).write_stdin(input)).clean_output();
        let (mut shares, mut counts) = (Vec::new(), Vec::new());
        for row in output.lines().skip(2).take(3) {
            let (share, rest) = row.split_once('%').unwrap();
            shares.push(share.trim().parse::<u32>().unwrap());
            counts.push(rest.trim());
        }
        assert!(shares.is_sorted_by(|above, below| above >= below), "{output}");
        counts.sort();
        assert_eq!(counts, ["1  busy", "1  work", "300  tiny"], "{output}");
        assert!(output.ends_with("499500\nNone of your functions was called.\n1\n"), "{output}");
    }
}

/// Its readings enclose the wall clock's, so a clock that went on during the wait would show at least as much.
#[test]
fn a_players_own_clock_stands_still_while_it_waits() {
    let input = "(let* ([own (current-process-milliseconds)] [wall (current-milliseconds)])
        (sleep 0.5)
        (> (- (current-milliseconds) wall 1) (- (current-process-milliseconds) own)))";
    assert_eq!(Run::of(qubic().write_stdin(input)).clean_output(), "#t\n");
}

#[test]
fn entrants_play_the_same_games_in_every_mode() {
    let [off, hot, all] = MODES.map(|mode| {
        let players = ["blocker", "random"].map(|name| format!("{PLAYERS}/{name}.scm"));
        let output =
            Run::of(qubic().args(["match", "--watch", "--games", "2", "--seed", "1", "--compile", mode]).args(players))
                .output;
        output.lines().filter(|line| line.contains('(')).map(str::to_owned).collect::<Vec<_>>()
    });
    assert!(off.len() > 10 && off == hot && off == all, "{off:?}");
}
