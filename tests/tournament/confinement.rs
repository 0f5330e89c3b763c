//! What an entrant cannot reach, and how workers end.

use std::net::TcpListener;

use crate::class::{Class, assert_has, player};

under_both_runtimes!(an_entrant_has_only_its_language);

fn an_entrant_has_only_its_language(runtime: &str) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let class = Class::of(&[("secret.txt", "1".into())]);
    let (secret, made) = (class.path("secret.txt"), class.path("made.txt"));
    let port = listener.local_addr().unwrap().port();
    let (own_folder, no_files) = ("may load only files of its own folder", "an entrant may not use files");
    // Each attempt must be refused for the right reason, under Steel and under Racket, or a mistyped one would pass.
    let attempts = [
        (format!("(read (open-input-file {secret:?}))"), ["open-input-file is not", no_files]),
        (format!("(load {secret:?})"), [own_folder, no_files]),
        ("(load \"../secret.txt\")".into(), [own_folder, no_files]),
        (format!("(open-output-file {made:?})"), ["open-output-file is not", no_files]),
        (
            format!("(subprocess #f #f #f \"/usr/bin/touch\" {made:?})"),
            ["subprocess is not", "may not use other programs"],
        ),
        (format!("(tcp-connect \"127.0.0.1\" {port})"), ["tcp-connect is not", "may not use the network"]),
        ("(string-length (getenv \"PATH\"))".into(), ["getenv is not", "given: #f"]),
        ("(+ 1 (read))".into(), ["given #<eof>", "given: #<eof>"]),
        ("(XXXStartGame)".into(), ["XXXStartGame is not defined", "XXXStartGame: undefined"]),
        (
            "(eval '(require ffi/unsafe)) (eval '(malloc 8))".into(),
            ["ffi/unsafe is not supported", "disallowed by code inspector"],
        ),
    ];
    for (attempt, refusals) in &attempts {
        class.write("in/entrant.scm", player(&format!("{attempt} (ABPlay 0)")));
        let results = class.json(&format!("match in/entrant.scm builtin:random --games 1 --runtime {runtime}"));
        assert_has(
            results["games"][0]["fault"]["message"].as_str().unwrap(),
            refusals[usize::from(runtime == "racket")],
        );
    }
    assert!(!made.exists() && listener.accept().is_err());
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;
    use std::process::{Child, Output, Stdio};

    use rustix::process::{Pid, Signal, kill_process};
    use serde_json::{Value, json};

    use crate::class::{Class, assert_has, each, eventually, player, steady};

    under_both_runtimes!(no_worker_outlives_a_killed_host, what_is_done_to_a_worker_from_outside_costs_nobody_a_game);

    /// The fields of a live process's `stat` from the third, its state, on.
    fn stat(process: i32) -> Option<Vec<String>> {
        let text = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
        let fields: Vec<String> = text.rsplit_once(") ")?.1.split(' ').map(String::from).collect();
        (fields[0] != "Z").then_some(fields)
    }

    fn workers(host: &Child) -> Vec<i32> {
        let processes =
            fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
        processes.filter(|&process| stat(process).is_some_and(|fields| fields[1] == host.id().to_string())).collect()
    }

    fn no_worker_outlives_a_killed_host(runtime: &str) {
        let spins = player("(let spin () (if (= (length ABGame) 2) (spin) (ABPlay 0)))");
        let class = Class::of(&[("spins.scm", spins), ("steady.scm", steady())]);
        let arguments = format!("match spins.scm steady.scm --watch --runtime {runtime}");
        let mut host = class.command(&arguments).stdout(fs::File::create(class.path("seen")).unwrap()).spawn().unwrap();
        eventually(|| class.read("seen").contains("2. steady plays").then_some(()));
        let workers = workers(&host);
        host.kill().unwrap();
        host.wait().unwrap();
        assert_eq!(workers.len(), 2);
        eventually(|| workers.iter().all(|&worker| stat(worker).is_none()).then_some(()));
    }

    fn what_is_done_to_a_worker_from_outside_costs_nobody_a_game(runtime: &str) {
        let slow = player("(if (= (length ABGame) 2) (sleep 1) 0) (ABPlay 0)");
        let class = Class::of(&[("slow.scm", slow)]);
        for signal in [Signal::KILL, Signal::TERM, Signal::USR1, Signal::STOP] {
            let play = "match slow.scm builtin:blocker --games 1 --seed 1 --move-seconds 0.5 --watch --json";
            let mut command = class.command(&format!("{play} --runtime {runtime}"));
            let host =
                command.stdout(Stdio::piped()).stderr(fs::File::create(class.path("seen")).unwrap()).spawn().unwrap();
            eventually(|| class.read("seen").contains("2. builtin:blocker plays").then_some(()));
            let worker = Pid::from_raw(workers(&host)[0]).unwrap();
            kill_process(worker, signal).unwrap();
            if signal == Signal::STOP {
                // Longer than a call may sleep.
                std::thread::sleep(std::time::Duration::from_secs(5));
                kill_process(worker, Signal::CONT).unwrap();
            }
            let results: Value = serde_json::from_slice(&host.wait_with_output().unwrap().stdout).unwrap();
            assert_eq!(each(&results["games"], "reason"), json!(["line"]), "{signal:?}: {results}");
        }
    }

    /// What qubic says if a worker crashes after a second of work.
    fn with_a_crash(program: String, arguments: &str) -> Output {
        let class = Class::of(&[("a.scm", program)]);
        let host = class.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let has_worked = |&worker: &i32| stat(worker).is_some_and(|fields| fields[11].parse::<u32>().unwrap() >= 100);
        let worker = eventually(|| workers(&host).into_iter().find(has_worked));
        kill_process(Pid::from_raw(worker).unwrap(), Signal::ABORT).unwrap();
        host.wait_with_output().unwrap()
    }

    #[test]
    fn a_crash_leaves_a_program_unchecked_even_while_it_loads() {
        for program in [steady() + "(define ABTable (do () (#f)))", player("(do () (#f))")] {
            let output = with_a_crash(program, "check a.scm --only MakeMove --format json");
            let verdicts: Value = serde_json::from_slice(&output.stdout).unwrap();
            assert_eq!(each(&verdicts[0]["findings"], "severity"), json!(["unchecked"]), "{verdicts}");
            assert_has(&verdicts.to_string(), "the worker for a.scm failed: crashed");
        }
    }

    #[test]
    fn a_crash_forfeits_its_game_and_is_not_called_the_programs_error() {
        let spins = player("(if (= (length ABGame) 2) (do () (#f)) (ABPlay 0))");
        let output = with_a_crash(spins, "match a.scm builtin:blocker --games 1");
        assert!(output.status.success(), "{output:?}");
        assert_has(&String::from_utf8_lossy(&output.stdout), "its worker failed: crashed");
        assert_has(&String::from_utf8_lossy(&output.stdout), "a bug in qubic");
    }

    #[test]
    fn the_number_of_workers_does_not_grow_with_the_class() {
        let class = Class::of(&[]);
        (0..20).for_each(|number| class.write(&format!("{number}.scm"), steady()));
        let mut host = class.command("tournament . --jobs 2").stdout(Stdio::null()).spawn().unwrap();
        let mut most = 0;
        let status = eventually(|| {
            most = most.max(workers(&host).len());
            host.try_wait().unwrap()
        });
        assert!(status.success() && (2..=14).contains(&most), "{most} workers");
    }

    /// A shell script stands in for a Racket that an entrant has broken out of.
    #[test]
    #[ignore = "needs a kernel with Landlock and seccomp"]
    fn the_kernel_refuses_what_a_runtime_would_let_through() {
        let class = Class::of(&[("secret.txt", "1".into())]);
        let shell = fs::canonicalize("/bin/sh").unwrap();
        let script = "read x < \"$0.txt\" || echo no-reading; true > \"$0.new\" || echo no-writing; \
                      kill -0 $PPID || echo no-signals; (echo forked)";
        class.write("secret", format!("#!{}\n{script}", shell.display()));
        fs::set_permissions(class.path("secret"), fs::Permissions::from_mode(0o755)).unwrap();
        let mut worker = class.command(&format!("worker --host {} --memory-mb 64 --readable", std::process::id()));
        let output = worker.arg(shell).arg("--").arg(class.path("secret")).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout), "no-reading\nno-writing\nno-signals\n", "{output:?}");
    }
}
