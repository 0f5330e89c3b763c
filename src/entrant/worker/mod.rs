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

use super::protocol::{BatchedCall, Form, Global, LoadReport, Order, Reply, Request, Returned, State, Step};
use super::transport::{NoReply, Transport};
use super::{Cause, Fault, WireValue, keep_output};
use crate::host::{self, Compilation, Console, ErrorKind, Interpreter, cpu_time};
use crate::submission::SourceFile;
use crate::syntax::{Datum, Files};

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
    loaded: Option<Loaded>,
    /// The bytes that earlier loads left behind in cycles, which reference counts never free.
    leaked: usize,
}

/// A program at some stage of its life.
struct Loaded {
    interpreter: Interpreter,
    forms: Vec<Datum>,
    state_names: Vec<String>,
}

impl Transport for Worker {
    fn exchange(&mut self, order: Order) -> io::Result<Result<Vec<u8>, NoReply>> {
        self.answer(order).map(Ok)
    }
}

impl Worker {
    /// The JSON of the reply.
    pub fn answer(&mut self, Order { request, seconds }: Order) -> io::Result<Vec<u8>> {
        match request {
            Request::Open { files, memory_limit, compilation, .. } => {
                (self.memory_limit, self.compilation) = (memory_limit, compilation);
                self.reply(|worker| worker.open(files))
            }
            Request::Load { seed, steps, state } => self.reply(|worker| worker.load(seed, &steps, state)),
            Request::Evaluate { form } => self.reply(|worker| worker.loaded()?.evaluate(Step { form, seconds })),
            Request::Globals => self.reply(|worker| worker.loaded().map(|loaded| loaded.globals())),
            Request::State => self.reply(|worker| worker.loaded().map(|loaded| loaded.state())),
            Request::Reseed { seed } => {
                self.reply(|worker| worker.loaded().map(|loaded| loaded.interpreter.reseed(seed)))
            }
            Request::Call { function, arguments, watch } => {
                self.reply(|worker| worker.loaded()?.call(&function, &arguments, watch, seconds))
            }
            Request::Batch { calls, slice } => self.reply(|worker| worker.batch(calls, slice)),
        }
    }

    fn batch(&mut self, calls: Vec<BatchedCall>, slice: f64) -> Result<Vec<Reply>, Fault> {
        let (output, loaded) = (self.output.clone(), self.loaded()?);
        let (begun, mut clock, mut replies) = (Instant::now(), cpu_time(), Vec::new());
        for BatchedCall { function, arguments, seconds, seed } in calls {
            seed.into_iter().for_each(|seed| loaded.interpreter.reseed(seed));
            let result = loaded.call(&function, &arguments, false, seconds).map(|returned| returned.value);
            let (start, has_failed) = (std::mem::replace(&mut clock, cpu_time()), result.is_err());
            replies.push(Reply { result, output: output.0.take(), seconds: (clock - start).as_secs_f64() });
            if has_failed || begun.elapsed().as_secs_f64() > slice {
                break;
            }
        }
        Ok(replies)
    }

    fn reply<T: Serialize>(&mut self, work: impl FnOnce(&mut Worker) -> Result<T, Fault>) -> io::Result<Vec<u8>> {
        let start = cpu_time();
        let result = work(self);
        let seconds = (cpu_time() - start).as_secs_f64();
        Ok(serde_json::to_vec(&Reply { result, output: self.output.0.take(), seconds })?)
    }

    fn loaded(&mut self) -> Result<&mut Loaded, Fault> {
        self.loaded.as_mut().ok_or_else(|| Fault::new(Cause::Error, "no program is loaded"))
    }

    fn open(&mut self, files: Vec<SourceFile>) -> Result<Vec<Form>, Fault> {
        self.main_file = files.first().map(|file| file.path.clone()).unwrap_or_default().into();
        self.texts = files.into_iter().map(|file| (file.path.into(), file.text)).collect();
        self.load(0, &[], Vec::new())?;
        let Loaded { interpreter, forms, .. } = self.loaded()?;
        let describe =
            |form: &Datum| Form { definition: interpreter.is_definition(form), location: form.span.location() };
        Ok(forms.iter().map(describe).collect())
    }

    fn load(&mut self, seed: u64, steps: &[Step], state_names: Vec<String>) -> Result<LoadReport, Fault> {
        // The new interpreter takes over the machine of the old one, with what that has compiled.
        self.leaked += self.loaded.take().map_or(0, |loaded| loaded.interpreter.release());
        if self.leaked > self.memory_limit / 16 {
            return Ok(LoadReport { is_worn: true, ..LoadReport::default() });
        }
        let mut interpreter = Interpreter::new(host::Options {
            console: Box::new(self.output.clone()),
            files: Files::Only(self.texts.clone()),
            seed,
            memory_limit: self.memory_limit,
            extension: None,
        });
        interpreter.set_clock(cpu_time);
        interpreter.set_compilation(self.compilation);
        let forms = interpreter.open(&self.main_file)?.forms;
        // Those were our warnings, not the program's output.
        self.output.0.take();
        let loaded = self.loaded.insert(Loaded { interpreter, forms, state_names });
        let failures = steps.iter().filter_map(|&step| Some((step.form, loaded.evaluate(step).err()?))).collect();
        Ok(LoadReport { failures, has_drawn: loaded.interpreter.has_drawn_since(seed), is_worn: false })
    }
}

impl Loaded {
    fn evaluate(&mut self, Step { form, seconds }: Step) -> Result<(), Fault> {
        let form = self.forms.get(form).ok_or_else(|| Fault::new(Cause::Error, "there is no such form"))?;
        self.interpreter.set_time_limit(Duration::try_from_secs_f64(seconds).ok());
        self.interpreter.evaluate(form)?;
        Ok(())
    }

    fn call(&mut self, function: &str, arguments: &[WireValue], watch: bool, seconds: f64) -> Result<Returned, Fault> {
        let before = watch.then(|| self.state());
        let arguments: Vec<_> = arguments.iter().map(import).collect();
        self.interpreter.set_time_limit(Duration::try_from_secs_f64(seconds).ok());
        let value = self.interpreter.call(function, &arguments)?;
        Ok(Returned { value: export(&value), changed_state: before.is_some_and(|before| before != self.state()) })
    }

    fn globals(&self) -> Vec<Global> {
        let visible = self.interpreter.globals().into_iter().filter(|global| global.is_visible);
        let mut globals: Vec<_> = visible
            .map(|global| Global {
                name: global.name.to_string(),
                arity: global.arity,
                assigned: global.is_assigned,
                line: global.line,
            })
            .collect();
        globals.sort_by(|a, b| a.name.cmp(&b.name));
        globals
    }

    fn state(&self) -> State {
        self.state_names
            .iter()
            .filter_map(|name| Some((name.clone(), export(&self.interpreter.global(name)?))))
            .collect()
    }
}

impl From<host::Error> for Fault {
    fn from(host::Error { kind, diagnostic, .. }: host::Error) -> Fault {
        let cause = match kind {
            ErrorKind::Raised | ErrorKind::Output(_) | ErrorKind::Internal => Cause::Error,
            ErrorKind::Exit(_) => Cause::Exit,
            ErrorKind::Interrupted | ErrorKind::Time => Cause::Time,
            ErrorKind::Memory => Cause::Memory,
        };
        Fault { cause, diagnostic }
    }
}
