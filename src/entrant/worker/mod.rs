//! Answers the requests of [`super::protocol`] with the built-in Scheme, in the process that holds it.

mod values;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use serde::Serialize;
use values::{export, import};
use web_time::Instant;

use super::protocol::{Form, LoadReport, Request, Response, Step, Transport};
use super::{Call, Fault, Reply, State, WireValue, keep_output};
use crate::host::{Compilation, Console, Interpreter, cpu_time};
use crate::submission::SourceFile;
use crate::syntax::{Datum, Files, Source};

/// Where work is counted, that of answering a request or a call, of starting an interpreter, and of each byte of code.
const REPLY_WORK: Duration = Duration::from_micros(12);
const LOAD_WORK: Duration = Duration::from_millis(4);
const BYTE_WORK: Duration = Duration::from_nanos(500);

#[derive(Clone, Default)]
struct Output(Rc<RefCell<String>>);

impl Console for Output {
    fn write(&mut self, text: &str) -> io::Result<()> {
        keep_output(&mut self.0.borrow_mut(), text);
        Ok(())
    }
}

#[derive(Default)]
pub struct Worker {
    memory_limit: usize,
    compilation: Compilation,
    output: Output,
    main_file: PathBuf,
    texts: BTreeMap<PathBuf, String>,
    interpreter: Option<Interpreter>,
    forms: Vec<Datum>,
    state_names: Vec<String>,
    /// The bytes that earlier loads left behind in cycles, which reference counts never free.
    leaked: usize,
    counts_work: bool,
    /// What has been counted, other than by the interpreter that it has now.
    work: Duration,
    /// The CPU time at which the work for the next reply began.
    started: Duration,
}

impl Transport for Worker {
    fn exchange(&mut self, request: Request, _seconds: f64) -> io::Result<Response> {
        self.answer(request).map(Ok)
    }
}

impl Worker {
    /// The JSON of the reply.
    pub fn answer(&mut self, request: Request) -> io::Result<Vec<u8>> {
        match request {
            Request::Open { files, memory_limit, compilation, counts_work, .. } => {
                self.counts_work = counts_work;
                self.memory_limit = memory_limit;
                self.compilation = compilation;
                self.reply_json(|worker| worker.open(files))
            }
            Request::Load { seed, steps, state } => {
                self.state_names = state;
                self.reply_json(|worker| worker.load(seed, &steps))
            }
            Request::Evaluate(step) => self.reply_json(|worker| worker.evaluate(step)),
            Request::Text { text, seconds } => self.reply_json(|worker| worker.evaluate_text(text, seconds)),
            Request::Globals => self.reply_json(|worker| Ok(worker.interpreter().globals())),
            Request::State => self.reply_json(|worker| Ok(worker.state())),
            Request::Reseed(seed) => {
                self.interpreter().reseed(seed);
                self.reply_json(|_| Ok(()))
            }
            Request::Calls { calls, slice } => self.reply_json(|worker| Ok(worker.call_each(calls, slice))),
        }
    }

    fn reply_json<T: Serialize>(&mut self, work: impl FnOnce(&mut Worker) -> Result<T, Fault>) -> io::Result<Vec<u8>> {
        self.started = self.clock();
        let result = work(self);
        Ok(serde_json::to_vec(&self.reply(result))?)
    }

    /// A result with the output and the time since the last one.
    fn reply<T>(&mut self, result: Result<T, Fault>) -> Reply<T> {
        self.work += REPLY_WORK;
        let now = self.clock();
        let seconds = (now - std::mem::replace(&mut self.started, now)).as_secs_f64();
        Reply { result, output: self.output.0.take(), seconds, changed_state: false }
    }

    fn clock(&self) -> Duration {
        if self.counts_work {
            self.work + self.interpreter.as_ref().map(Interpreter::work).unwrap_or_default()
        } else {
            cpu_time()
        }
    }

    fn interpreter(&mut self) -> &mut Interpreter {
        self.interpreter.as_mut().expect("a session loads the program before anything else")
    }

    fn open(&mut self, files: Vec<SourceFile>) -> Result<Vec<Form>, Fault> {
        self.main_file = files[0].path.clone().into();
        self.texts = files.into_iter().map(|file| (file.path.into(), file.text)).collect();
        self.load(0, &[])?;
        let forms = self.forms.clone();
        let describe =
            |form: Datum| Form { definition: self.interpreter().is_definition(&form), location: form.span.location() };
        Ok(forms.into_iter().map(describe).collect())
    }

    fn load(&mut self, seed: u64, steps: &[Step]) -> Result<LoadReport, Fault> {
        // The new interpreter takes over the machine of the old one, with what that has compiled.
        if let Some(interpreter) = self.interpreter.take() {
            self.work += interpreter.work();
            self.leaked += interpreter.release();
        }
        if self.leaked > self.memory_limit / 16 {
            return Ok(LoadReport { needs_restart: true, ..LoadReport::default() });
        }
        let files = Files::Only(self.texts.clone());
        let interpreter = self.interpreter.insert(Interpreter::new(Box::new(self.output.clone()), files, None));
        interpreter.reseed(seed);
        interpreter.set_memory_limit(self.memory_limit);
        interpreter.set_clock(cpu_time);
        interpreter.set_compilation(self.compilation);
        if self.counts_work {
            interpreter.limit_by_work();
        }
        self.work += LOAD_WORK + BYTE_WORK * self.texts.values().map(String::len).sum::<usize>() as u32;
        self.forms = interpreter.open(&self.main_file)?.forms;
        // Those were our warnings, not the program's output.
        self.output.0.take();
        let failures = steps.iter().filter_map(|&step| Some((step, self.evaluate(step).err()?))).collect();
        Ok(LoadReport { failures, used_random: self.interpreter().has_used_random_since(seed), needs_restart: false })
    }

    fn evaluate(&mut self, step: Step) -> Result<(), Fault> {
        let form = self.forms[step.form].clone();
        self.interpreter().set_time_limit(Duration::try_from_secs_f64(step.seconds).ok());
        self.interpreter().evaluate(&form)?;
        Ok(())
    }

    fn evaluate_text(&mut self, text: String, seconds: f64) -> Result<WireValue, Fault> {
        self.work += BYTE_WORK * (text.len() as u32 + 200);
        let interpreter = self.interpreter();
        let forms = interpreter.prepare(&Source::typed("<test>", 1, text))?.forms;
        interpreter.set_time_limit(Duration::try_from_secs_f64(seconds).ok());
        Ok(export(&interpreter.evaluate_all(&forms)?))
    }

    fn call_each(&mut self, calls: Vec<Call>, slice: f64) -> Vec<Reply> {
        let (begun, work_before, mut replies) = (Instant::now(), self.started, Vec::new());
        for call in calls {
            if let Some(seed) = call.seed {
                self.interpreter().reseed(seed);
            }
            let before = call.watch.then(|| self.state());
            let arguments: Vec<_> = call.arguments.iter().map(import).collect();
            self.interpreter().set_time_limit(Duration::try_from_secs_f64(call.seconds).ok());
            let result = self.interpreter().call(&call.function, &arguments).map(|value| export(&value));
            let has_failed = result.is_err();
            let changed_state = !has_failed && before.is_some_and(|before| before != self.state());
            replies.push(Reply { changed_state, ..self.reply(result.map_err(Fault::from)) });
            let elapsed = if self.counts_work { self.started - work_before } else { begun.elapsed() };
            if has_failed || elapsed.as_secs_f64() > slice {
                break;
            }
        }
        replies
    }

    fn state(&self) -> State {
        let value_of = |name: &String| Some((name.clone(), export(&self.interpreter.as_ref()?.global(name)?)));
        self.state_names.iter().filter_map(value_of).collect()
    }
}
