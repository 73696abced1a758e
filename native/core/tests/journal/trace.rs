//! Replays the shim's trace on a model of a file system, which knows at each point what a power loss could leave.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
};

use crate::{
    files::{Files, Random},
    orders::Fact,
};

const SECTOR: usize = 512;

#[derive(Debug)]
pub enum Entry {
    Create { path: String, directory: bool },
    Write { path: String, offset: usize, data: Vec<u8> },
    Truncate { path: String, length: usize },
    Rename { from: String, to: String },
    Remove { path: String },
    SyncBegan { path: String, thread: u64 },
    SyncEnded { thread: u64 },
    SyncFailed { path: String },
    ChangeFailed,
    Fact(Fact),
}

pub fn encode(fact: Fact) -> Vec<u8> {
    let (kind, number) = match fact {
        Fact::Effect(node) => (b'E', node),
        Fact::Acknowledged(order) => (b'A', order),
        Fact::Finished(order) => (b'F', order),
    };
    [kind.into(), number, 0, 0].map(u64::to_ne_bytes).concat()
}

pub fn decode(mut bytes: &[u8]) -> Vec<Entry> {
    let mut entries = Vec::new();
    while let Some((header, rest)) = bytes.split_first_chunk::<32>() {
        let field = |at: usize| u64::from_ne_bytes(header.as_chunks().0[at]);
        let (path, rest) = rest.split_at(field(2) as usize);
        let (data, rest) = rest.split_at(field(3) as usize);
        let text = |bytes: &[u8]| String::from_utf8(bytes.to_vec()).unwrap();
        let (path, argument) = (text(path), field(1));
        entries.push(match field(0) as u8 {
            kind @ (b'c' | b'd') => Entry::Create { path, directory: kind == b'd' },
            b'w' => Entry::Write { path, offset: argument as usize, data: data.to_vec() },
            b't' => Entry::Truncate { path, length: argument as usize },
            b'r' => Entry::Rename { from: path, to: text(data) },
            b'u' => Entry::Remove { path },
            b'b' => Entry::SyncBegan { path, thread: argument },
            b'e' => Entry::SyncEnded { thread: argument },
            b'x' => Entry::SyncFailed { path },
            b'!' => Entry::ChangeFailed,
            b'E' => Entry::Fact(Fact::Effect(argument)),
            b'A' => Entry::Fact(Fact::Acknowledged(argument)),
            b'F' => Entry::Fact(Fact::Finished(argument)),
            kind => panic!("the trace has the unknown kind {kind}"),
        });
        bytes = rest;
    }
    entries
}

/// What becomes of the changes that no sync has covered.
#[derive(Clone, Copy, Debug)]
pub enum Loss {
    /// As after SIGKILL.
    Nothing,
    Everything,
    /// From this seed: each directory keeps its changes up to some point, and each file some length and some sectors.
    Torn(u64),
}

#[derive(Clone)]
enum Content {
    File(Vec<u8>),
    Directory(BTreeMap<String, usize>),
}

/// An inode as it was when a sync began.
struct Snapshot {
    time: usize,
    version: usize,
    content: Content,
}

struct Inode {
    /// The newest is last. A file has only its present content.
    versions: Vec<Content>,
    durable: Snapshot,
    /// After a failed sync Linux marks the pages clean, so no later sync saves them unless they are written again.
    forgotten: bool,
}

pub struct Model {
    inodes: Vec<Inode>,
    syncing: HashMap<u64, (usize, Snapshot)>,
    time: usize,
    pub facts: Vec<Fact>,
}

impl Model {
    pub fn after(entries: &[Entry]) -> Self {
        let mut model = Self { inodes: Vec::new(), syncing: HashMap::new(), time: 0, facts: Vec::new() };
        model.allocate(true);
        entries.iter().for_each(|entry| model.apply(entry));
        model
    }

    pub fn apply(&mut self, entry: &Entry) {
        self.time += 1;
        match entry {
            Entry::Create { path, directory } if self.find(path).is_none() => {
                let inode = self.allocate(*directory);
                self.change_parent(path, |names, name| names.insert(name, inode));
            }
            Entry::Write { path, offset, data } => self.change_file(path, *offset, |bytes| {
                bytes.resize(bytes.len().max(offset + data.len()), 0);
                bytes[*offset..][..data.len()].copy_from_slice(data);
            }),
            Entry::Truncate { path, length } => self.change_file(path, *length, |bytes| bytes.resize(*length, 0)),
            Entry::Rename { from, to } => {
                let (inode, (parent, new_name)) = (self.find(from).unwrap(), to.rsplit_once('/').unwrap());
                assert_eq!(from.rsplit_once('/').unwrap().0, parent, "the model renames only within a directory");
                self.change_parent(from, |names, name| {
                    names.remove(&name);
                    names.insert(new_name.to_owned(), inode)
                });
            }
            Entry::Remove { path } => self.change_parent(path, |names, name| names.remove(&name)),
            Entry::SyncBegan { path, thread } => {
                if let Some(inode) = self.find(path).filter(|&inode| !self.inodes[inode].forgotten) {
                    let version = self.inodes[inode].versions.len() - 1;
                    let snapshot = Snapshot { time: self.time, version, content: self.current(inode).clone() };
                    self.syncing.insert(*thread, (inode, snapshot));
                }
            }
            Entry::SyncEnded { thread } => {
                // Two threads can sync at once, and the one that began earlier may end later.
                if let Some((inode, snapshot)) = self.syncing.remove(thread)
                    && snapshot.time > self.inodes[inode].durable.time
                {
                    self.inodes[inode].durable = snapshot;
                }
            }
            Entry::SyncFailed { path } => {
                let inode = self.find(path).unwrap();
                self.inodes[inode].forgotten = matches!(self.current(inode), Content::File(_));
            }
            Entry::Fact(fact) => self.facts.push(*fact),
            Entry::Create { .. } | Entry::ChangeFailed => {}
        }
    }

    pub fn files(&self, loss: Loss) -> Files {
        let mut random = Random(if let Loss::Torn(seed) = loss { seed } else { 0 });
        let mut files = Files::new();
        let mut open = vec![(PathBuf::new(), 0)];
        while let Some((path, inode)) = open.pop() {
            match self.inodes[inode].survivor(loss, &mut random) {
                Content::File(bytes) => files.insert(path, Some(bytes)),
                Content::Directory(names) => {
                    open.extend(names.into_iter().map(|(name, inode)| (path.join(name), inode)));
                    files.insert(path, None)
                }
            };
        }
        files.remove(Path::new(""));
        files
    }

    fn allocate(&mut self, directory: bool) -> usize {
        let empty = if directory { Content::Directory(BTreeMap::new()) } else { Content::File(Vec::new()) };
        let durable = Snapshot { time: 0, version: 0, content: empty.clone() };
        self.inodes.push(Inode { versions: vec![empty], durable, forgotten: false });
        self.inodes.len() - 1
    }

    fn current(&self, inode: usize) -> &Content {
        self.inodes[inode].versions.last().unwrap()
    }

    fn find(&self, path: &str) -> Option<usize> {
        path.split('/').filter(|name| !name.is_empty()).try_fold(0, |inode, name| match self.current(inode) {
            Content::Directory(names) => names.get(name).copied(),
            Content::File(_) => None,
        })
    }

    /// A file that has been removed can still be written to, which changes nothing that matters.
    fn change_file(&mut self, path: &str, offset: usize, change: impl FnOnce(&mut Vec<u8>)) {
        let Some(inode) = self.find(path) else { return };
        let inode = &mut self.inodes[inode];
        inode.forgotten &= offset > 0;
        let Content::File(bytes) = &mut inode.versions[0] else { panic!("{path} is no file") };
        change(bytes);
    }

    fn change_parent<T>(&mut self, path: &str, change: impl FnOnce(&mut BTreeMap<String, usize>, String) -> T) {
        let (parent, name) = path.rsplit_once('/').unwrap();
        let parent = self.find(parent).unwrap();
        let Content::Directory(mut names) = self.current(parent).clone() else { panic!("{path} is in no directory") };
        change(&mut names, name.to_owned());
        self.inodes[parent].versions.push(Content::Directory(names));
    }
}

impl Inode {
    fn survivor(&self, loss: Loss, random: &mut Random) -> Content {
        let unsynced = &self.versions[self.durable.version..];
        match (loss, &self.durable.content, unsynced.last().unwrap()) {
            (Loss::Nothing, _, current) => current.clone(),
            (Loss::Everything, durable, _) => durable.clone(),
            (Loss::Torn(_), Content::File(old), Content::File(new)) => Content::File(tear(old, new, random)),
            (Loss::Torn(_), ..) => unsynced[random.below(unsynced.len())].clone(),
        }
    }
}

fn tear(old: &[u8], new: &[u8], random: &mut Random) -> Vec<u8> {
    let between = old.len().min(new.len()) + random.below(old.len().abs_diff(new.len()) + 1);
    let mut bytes = old.to_vec();
    bytes.resize([between, new.len(), new.len()][random.below(3)], 0);
    let lost_one_in = [1, 2, 4, usize::MAX][random.below(4)];
    for (sector, written) in bytes.chunks_mut(SECTOR).zip(new.chunks(SECTOR)) {
        let length = sector.len().min(written.len());
        if random.below(lost_one_in) > 0 {
            sector[..length].copy_from_slice(&written[..length]);
        }
    }
    bytes
}
