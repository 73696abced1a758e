//! Runs a test in a process of its own, under `shim.c`.

use std::{
    any::type_name,
    env,
    fs::{self, File},
    io::Write,
    os::unix::fs::symlink,
    path::PathBuf,
    process::Command,
};

use tempfile::TempDir;

use crate::orders::World;
use crate::trace::{self, Entry};

/// Below the volume's root, so that the directories above a journal are tested too.
pub const JOURNAL: &str = "data/journal";

pub struct Disk(PathBuf);

impl Disk {
    pub fn volume(&self) -> PathBuf {
        self.0.join("volume")
    }

    pub fn journal(&self) -> PathBuf {
        self.volume().join(JOURNAL)
    }

    /// Returns a new world whose facts take their place in the trace.
    pub fn world(&self, value_bytes: usize) -> World {
        let file = File::options().append(true).open(self.0.join("trace")).unwrap();
        World::new(value_bytes, &[]).witnessed_by(move |fact| (&file).write_all(&trace::encode(fact)).unwrap())
    }

    /// The shim lists the faults.
    pub fn fail(&self, fault: &str, after: usize) {
        symlink(format!("{fault} {after}"), self.0.join("fault")).unwrap();
    }

    pub fn mend(&self) {
        fs::remove_file(self.0.join("fault")).unwrap();
    }

    pub fn trace(&self) -> Vec<Entry> {
        trace::decode(&fs::read(self.0.join("trace")).unwrap())
    }

    pub fn erase(&self) {
        fs::remove_dir_all(self.volume()).unwrap();
        fs::create_dir(self.volume()).unwrap();
        File::create(self.0.join("trace")).unwrap();
    }
}

/// `test` must be a closure written in the test function, from which it takes the test's name.
pub fn on_a_watched_disk<F: FnOnce(&Disk)>(test: F) {
    if let Some(disk) = env::var_os("PAWL_DISK") {
        return test(&Disk(disk.into()));
    }
    // Not the temporary directory, which may be mounted noexec.
    let scratch = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let root = scratch.path().canonicalize().unwrap();
    let (source, library) = (concat!(env!("CARGO_MANIFEST_DIR"), "/tests/journal/shim.c"), root.join("shim.so"));
    let flags = ["-shared", "-fPIC", "-Wall", "-Werror", source, "-o"];
    assert!(Command::new("cc").args(flags).arg(&library).status().expect("cc is needed").success());
    fs::create_dir(root.join("volume")).unwrap();
    File::create(root.join("trace")).unwrap();
    run_again::<F>(&[("PAWL_DISK", root), ("LD_PRELOAD", library)]);
}

/// For a test that measures its process. See [`on_a_watched_disk`].
pub fn in_its_own_process<F: FnOnce()>(test: F) {
    if env::var_os("PAWL_ALONE").is_some() { test() } else { run_again::<F>(&[("PAWL_ALONE", "yes".into())]) }
}

fn run_again<F>(variables: &[(&str, PathBuf)]) {
    let (_, test) = type_name::<F>().trim_end_matches("::{{closure}}").split_once("::").unwrap();
    let mut command = Command::new(env::current_exe().unwrap());
    let output = command.args(["--exact", test, "--nocapture"]).envs(variables.iter().cloned()).output().unwrap();
    eprint!("{}", String::from_utf8_lossy(&output.stderr));
    let passed = output.status.success() && String::from_utf8_lossy(&output.stdout).contains(" 1 passed");
    assert!(passed, "{test} ended with {}", output.status);
}
