//! From Python's keyword arguments to the library's [`Setup`] and [`Options`]. A keyword that is `None` has its default.

use std::env;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use fewest::{Error, Options, Setup, Source, Words};
use itertools::Itertools;
use pyo3::conversion::FromPyObjectOwned;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyString};

use crate::command::args;
use crate::errors::input_error;

/// One keyword argument. Its methods convert the value, and blame the keyword if they cannot.
struct Keyword<'a, 'py> {
    name: &'a str,
    value: &'a Bound<'py, PyAny>,
}

impl<'py> Keyword<'_, 'py> {
    fn fault(&self, message: impl Into<String>) -> PyErr {
        input_error(Error::new(message).with_origin(self.name))
    }

    fn get<T: FromPyObjectOwned<'py>>(&self, wanted: &str) -> PyResult<T> {
        self.value.extract::<T>().map_err(|error| {
            let message = format!("{} must be {wanted}, not {:?}", self.name, self.value);
            match Into::<PyErr>::into(error).is_instance_of::<PyTypeError>(self.value.py()) {
                true => PyTypeError::new_err(message),
                false => self.fault(format!("this must be {wanted}, not {:?}", self.value)),
            }
        })
    }

    fn number<T: FromPyObjectOwned<'py>>(&self) -> PyResult<T> {
        self.get("a whole number from 0 up")
    }

    fn text(&self) -> PyResult<String> {
        self.get("a string")
    }

    fn parsed<T: std::str::FromStr<Err = Error>>(&self) -> PyResult<T> {
        self.text()?.parse().map_err(|error: Error| input_error(error.with_origin(self.name)))
    }

    fn is_text(&self) -> bool {
        self.value.is_instance_of::<PyString>()
    }

    fn bytes(&self) -> PyResult<u64> {
        match self.is_text() {
            true => args::bytes(&self.text()?).map_err(|message| self.fault(message)),
            false => {
                let bytes: f64 = self.get("a number of bytes, or a size such as \"2GiB\"")?;
                (bytes >= 0.0).then_some(bytes as u64).ok_or_else(|| self.fault("a size cannot be negative"))
            }
        }
    }

    fn words(&self) -> PyResult<Words> {
        if let Ok(path) = self.value.extract::<PathBuf>() {
            let from_file = || Source::open(&path).and_then(Words::read).map_err(|error| self.fault(error.to_string()));
            return path.to_str().and_then(Words::named).map_or_else(from_file, Ok);
        }
        let words: Vec<String> = self.get("\"english\", a path or a list of words")?;
        Ok(Words::new(words.iter().flat_map(|word| word.split_whitespace())))
    }
}

/// Hands each keyword to `take`, which says whether it knows it.
fn for_each(keywords: &Bound<'_, PyDict>, mut take: impl FnMut(&Keyword<'_, '_>) -> PyResult<bool>) -> PyResult<()> {
    for (name, value) in keywords.iter().filter(|(_, value)| !value.is_none()) {
        let name = name.cast::<PyString>()?.to_str()?;
        if !take(&Keyword { name, value: &value })? {
            return Err(PyTypeError::new_err(format!("got an unexpected keyword argument '{name}'")));
        }
    }
    Ok(())
}

pub fn setup(changes: &Bound<'_, PyDict>) -> PyResult<Setup> {
    let mut setup = Setup::default();
    for_each(changes, |keyword| {
        match keyword.name {
            "start" => setup.start = Some(keyword.text()?),
            "scramble" => setup.scramble = Some(keyword.text()?),
            "goal" => setup.goal = Some(keyword.text()?),
            "words" => setup.words = Some(keyword.words()?),
            "exit" => setup.exit = Some(keyword.text()?),
            "tolerance" => setup.tolerance = Some(keyword.number()?),
            "metric" => setup.metric = Some(keyword.parsed()?),
            "moves" => setup.moves = Some(keyword.text()?),
            "adjust" => setup.adjust = Some(keyword.text()?),
            "notation" => setup.notation = keyword.parsed()?,
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    Ok(setup)
}

/// The keywords of any work that may take long.
pub struct Limits {
    pub options: Options,
    pub progress: Option<Py<PyAny>>,
    /// A function that says whether to stop.
    pub cancel: Option<Py<PyAny>>,
}

impl Limits {
    pub fn read(keywords: &Bound<'_, PyDict>) -> PyResult<Self> {
        Self::read_with(keywords, |_, _| Ok(false))
    }

    /// The limits with the options of `solve`. A file of scrambles may ask for a `slack` and a `max_length`, which the
    /// keywords go before.
    pub fn read_to_solve(keywords: &Bound<'_, PyDict>, slack: Option<u64>, max_length: Option<u64>) -> PyResult<Self> {
        let (mut all, mut count, mut limit) = (false, false, None);
        let mut limits = Self::read_with(keywords, |keyword, options| {
            match keyword.name {
                "all" => all = keyword.value.is_truthy()?,
                "count" => count = keyword.value.is_truthy()?,
                "limit" => limit = Some(read_limit(keyword)?),
                "slack" => options.slack = Some(keyword.number()?),
                "quick" => options.quick = keyword.value.is_truthy()?,
                "max_length" => options.max_length = Some(keyword.number()?),
                "steps" => options.steps = keyword.value.is_truthy()?,
                "explain" => options.explain = keyword.value.is_truthy()?,
                "engine" => options.engine = read_engine(keyword)?,
                "heuristic" => options.heuristic = Some(read_heuristic(keyword)?),
                "work_dir" => options.work_dir = Some(keyword.get("a path")?),
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        limits.options.fill_in(slack, max_length);
        limits.options.set_listing(all, count, limit);
        Ok(limits)
    }

    pub fn read_to_explore(keywords: &Bound<'_, PyDict>) -> PyResult<Self> {
        let mut limit = Options::USUAL_LIMIT;
        let mut limits = Self::read_with(keywords, |keyword, _| {
            if keyword.name == "limit" {
                limit = read_limit(keyword)?;
            }
            Ok(keyword.name == "limit")
        })?;
        limits.options.limit = limit;
        Ok(limits)
    }

    fn read_with(
        keywords: &Bound<'_, PyDict>,
        mut take_other: impl FnMut(&Keyword<'_, '_>, &mut Options) -> PyResult<bool>,
    ) -> PyResult<Self> {
        let (mut options, mut progress, mut cancel) = (Options::default(), None, None);
        options.cache = args::cache_folder(env::var_os(args::CACHE_VARIABLE));
        options.cache_size = args::cache_size(&env::var(args::CACHE_SIZE_VARIABLE).unwrap_or_default())
            .map_err(|message| input_error(Error::new(message).with_origin(args::CACHE_SIZE_VARIABLE)))?;
        for_each(keywords, |keyword| {
            match keyword.name {
                "time" if keyword.value.eq(f64::INFINITY)? => {}
                "time" => {
                    let time = Duration::try_from_secs_f64(keyword.get("a number of seconds")?);
                    options.time = Some(time.map_err(|_| keyword.fault("give a number of seconds, such as 0.5"))?);
                }
                "memory" => options.memory = Some(keyword.bytes()?),
                "threads" => options.threads = Some(keyword.get::<NonZeroUsize>("a whole number from 1 up")?),
                "cache" if keyword.value.is_instance_of::<PyBool>() => {
                    options.cache = options.cache.take().filter(|_| keyword.value.is_truthy().unwrap_or(false));
                }
                "cache" => options.cache = Some(keyword.get("a path, or False")?),
                "cache_size" => options.cache_size = keyword.bytes()?,
                "progress" => progress = Some(keyword.value.clone().unbind()),
                "cancel" => cancel = Some(keyword.value.getattr("is_set")?.unbind()),
                _ => return take_other(keyword, &mut options),
            }
            Ok(true)
        })?;
        Ok(Self { options, progress, cancel })
    }
}

fn read_limit(keyword: &Keyword<'_, '_>) -> PyResult<usize> {
    let is_all = keyword.is_text() && keyword.text()?.eq_ignore_ascii_case("all");
    if is_all { Ok(usize::MAX) } else { keyword.get("a whole number, or \"all\"") }
}

fn read_engine(keyword: &Keyword<'_, '_>) -> PyResult<fewest::Engine> {
    let given = keyword.text()?;
    let engine = args::ENGINES.iter().find(|(name, _)| name.eq_ignore_ascii_case(&given));
    let names = || args::ENGINES.iter().map(|(name, _)| name).join(", ");
    engine.map(|&(_, engine)| engine).ok_or_else(|| keyword.fault(format!("the engines are {}", names())))
}

/// A name, or a `Heuristic`, which has one.
fn read_heuristic(keyword: &Keyword<'_, '_>) -> PyResult<String> {
    keyword.value.getattr_opt("name")?.map_or_else(|| keyword.text(), |name| name.extract())
}
