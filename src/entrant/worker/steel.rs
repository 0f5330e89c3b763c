//! Answers the requests of [`crate::entrant::protocol`] with the built-in Scheme.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::rc::Rc;

use serde::Serialize;

use super::values::{export, import};
use super::watchdog::Watchdog;
use crate::entrant::clock::own_cpu_seconds;
use crate::entrant::protocol::{Form, Global, Order, Reply, Request, Returned, State, Step};
use crate::entrant::{Cause, Fault, Value, bundle, keep_output};
use crate::host::{self, Console, ErrorKind, Interpreter};
use crate::syntax::{Datum, Files};

/// Moves the channel off the standard streams, to which Steel itself can write.
pub fn take_channel() -> io::Result<File> {
    let channel = io::stdin().as_fd().try_clone_to_owned()?;
    let nothing = File::options().read(true).write(true).open("/dev/null")?;
    rustix::stdio::dup2_stdin(&nothing)?;
    rustix::stdio::dup2_stdout(&nothing)?;
    Ok(channel.into())
}

pub fn serve(channel: File, host: i32, memory_limit: usize) -> io::Result<()> {
    let watchdog = Watchdog::start(host)?;
    // The system refuses a stack that is larger than its memory.
    host::on_large_stack(memory_limit.min(1 << 30), || {
        let mut worker = Worker { memory_limit, watchdog, ..Worker::default() };
        for line in BufReader::new(&channel).lines() {
            let mut reply = worker.answer(serde_json::from_str(&line?)?)?;
            reply.push(b'\n');
            (&channel).write_all(&reply)?;
        }
        Ok(())
    })?
}

#[derive(Clone, Default)]
struct Output(Rc<RefCell<String>>);

impl Console for Output {
    fn write(&mut self, text: &str) -> io::Result<()> {
        keep_output(&mut self.0.borrow_mut(), text);
        Ok(())
    }
}

#[derive(Default)]
struct Worker {
    memory_limit: usize,
    watchdog: Watchdog,
    output: Output,
    main_file: PathBuf,
    texts: BTreeMap<PathBuf, String>,
    loaded: Option<Loaded>,
}

/// A program at some stage of its life.
struct Loaded {
    interpreter: Interpreter,
    watchdog: Watchdog,
    forms: Vec<Datum>,
    state_names: Vec<String>,
}

impl Worker {
    fn answer(&mut self, Order { request, seconds }: Order) -> io::Result<Vec<u8>> {
        match request {
            Request::Open { files, .. } => self.reply(|worker| worker.open(files)),
            Request::Load { seed, steps, state } => self.reply(|worker| worker.load(seed, &steps, state)),
            Request::Evaluate { form } => self.reply(|worker| worker.loaded()?.evaluate(Step { form, seconds })),
            Request::Globals => self.reply(|worker| worker.loaded().map(|it| it.globals())),
            Request::State => self.reply(|worker| worker.loaded().map(|it| it.state())),
            Request::Reseed { seed } => self.reply(|worker| worker.loaded().map(|it| it.interpreter.reseed(seed))),
            Request::Call { function, arguments, watch } => {
                self.reply(|worker| worker.loaded()?.call(&function, &arguments, watch, seconds))
            }
        }
    }

    fn reply<T: Serialize>(&mut self, work: impl FnOnce(&mut Worker) -> Result<T, Fault>) -> io::Result<Vec<u8>> {
        let start = own_cpu_seconds();
        let result = work(self);
        Ok(serde_json::to_vec(&Reply { result, output: self.output.0.take(), seconds: own_cpu_seconds() - start })?)
    }

    fn loaded(&mut self) -> Result<&mut Loaded, Fault> {
        self.loaded.as_mut().ok_or_else(|| Fault::new(Cause::Error, "no program is loaded"))
    }

    fn open(&mut self, files: Vec<bundle::File>) -> Result<Vec<Form>, Fault> {
        self.main_file = files.first().map(|file| file.path.clone()).unwrap_or_default().into();
        self.texts = files.into_iter().map(|file| (file.path.into(), file.text)).collect();
        self.load(0, &[], Vec::new())?;
        let Loaded { interpreter, forms, .. } = self.loaded()?;
        let describe =
            |form: &Datum| Form { definition: interpreter.is_definition(form), location: form.span.location() };
        Ok(forms.iter().map(describe).collect())
    }

    fn load(&mut self, seed: u64, steps: &[Step], state_names: Vec<String>) -> Result<(), Fault> {
        // The new interpreter's allowance starts from what is still held.
        self.loaded = None;
        let mut interpreter = Interpreter::new(host::Options {
            console: Box::new(self.output.clone()),
            files: Files::Only(self.texts.clone()),
            seed,
            memory_limit: self.memory_limit,
            extension: None,
        });
        let forms = interpreter.open(&self.main_file)?.forms;
        // Those were our warnings, not the program's output.
        self.output.0.take();
        let loaded = self.loaded.insert(Loaded { interpreter, watchdog: self.watchdog.clone(), forms, state_names });
        steps.iter().for_each(|&step| _ = loaded.evaluate(step));
        Ok(())
    }
}

impl Loaded {
    fn evaluate(&mut self, Step { form, seconds }: Step) -> Result<(), Fault> {
        let form = self.forms.get(form).ok_or_else(|| Fault::new(Cause::Error, "there is no such form"))?;
        self.watchdog.within(seconds, self.interpreter.interrupter(), || self.interpreter.evaluate(form))?;
        Ok(())
    }

    fn call(&mut self, function: &str, arguments: &[Value], watch: bool, seconds: f64) -> Result<Returned, Fault> {
        let before = watch.then(|| self.state());
        let arguments: Vec<_> = arguments.iter().map(import).collect();
        let interrupter = self.interpreter.interrupter();
        let value = self.watchdog.within(seconds, interrupter, || self.interpreter.call(function, &arguments))?;
        Ok(Returned { value: export(&value), changed_state: before.is_some_and(|before| before != self.state()) })
    }

    fn globals(&self) -> Vec<Global> {
        let visible = self.interpreter.globals().into_iter().filter(|it| it.is_visible);
        let mut globals: Vec<_> = visible
            .map(|it| Global { name: it.name.to_string(), arity: it.arity, assigned: it.is_assigned, line: it.line })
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
    fn from(host::Error { kind, diagnostic }: host::Error) -> Fault {
        let cause = match kind {
            ErrorKind::Raised | ErrorKind::Output(_) => Cause::Error,
            ErrorKind::Exit(_) => Cause::Exit,
            ErrorKind::Interrupted => Cause::Time,
            ErrorKind::Memory => Cause::Memory,
        };
        Fault { cause, diagnostic }
    }
}
