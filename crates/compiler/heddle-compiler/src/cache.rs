//! The code cache: a folder of results, each in a file named by the hash of all that went into it.
//!
//! An entry is written by rename and starts with a checksum, so processes share the folder without
//! locks, and any of it may be deleted or damaged at any time. No error here fails a build.

use std::fs::{self, File};
use std::hash::{Hash, Hasher};
use std::io::{self, Read, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use etcetera::BaseStrategy;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::log::Provenance;

const DEFAULT_LIMIT_MIB: u64 = 1024;

/// Names an entry. Two builds of Heddle from different sources share no key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key(blake3::Hash);

impl Key {
    pub(crate) fn of(inputs: impl Hash) -> Self {
        struct Digest(blake3::Hasher);
        impl Hasher for Digest {
            fn write(&mut self, bytes: &[u8]) {
                self.0.update(bytes);
            }
            fn finish(&self) -> u64 {
                Key(self.0.finalize()).short()
            }
        }
        let mut digest = Digest(blake3::Hasher::new());
        (env!("HEDDLE_SOURCE_HASH"), inputs).hash(&mut digest);
        Key(digest.0.finalize())
    }

    fn short(self) -> u64 {
        u64::from_le_bytes(std::array::from_fn(|index| self.0.as_bytes()[index]))
    }

    fn checksum(self, payload: &[u8]) -> blake3::Hash {
        blake3::keyed_hash(self.0.as_bytes(), payload)
    }

    /// The value as bytes that only this key opens.
    pub(crate) fn seal(self, value: &impl Serialize) -> Vec<u8> {
        let payload = postcard::to_stdvec(value).expect("entries are plain data");
        [self.checksum(&payload).as_bytes(), &payload[..]].concat()
    }

    pub(crate) fn open<T: DeserializeOwned>(self, sealed: &[u8]) -> Option<T> {
        let (checksum, payload) = sealed.split_at_checked(blake3::OUT_LEN)?;
        if self.checksum(payload) != *checksum {
            return None;
        }
        postcard::from_bytes(payload).ok()
    }
}

#[derive(Clone, Debug)]
pub struct Cache {
    directory: PathBuf,
    limit: u64,
}

/// How much a cache holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub entries: usize,
    pub bytes: u64,
}

struct Entry {
    last_used: SystemTime,
    bytes: u64,
    path: PathBuf,
}

impl Cache {
    /// The user's cache. There is none without a home folder, or if `HEDDLE_CACHE_MIB` is 0.
    pub fn open() -> Option<Self> {
        let chosen = std::env::var("HEDDLE_CACHE_MIB").ok().and_then(|text| text.parse().ok());
        let limit = chosen.unwrap_or(DEFAULT_LIMIT_MIB).saturating_mul(1 << 20);
        let directory = etcetera::choose_base_strategy().ok()?.cache_dir().join("heddle/code");
        (limit > 0).then_some(Cache { directory, limit })
    }

    pub fn directory(&self) -> &Path {
        &self.directory
    }

    /// The bytes past which the entries that were used longest ago are deleted.
    pub fn limit(&self) -> u64 {
        self.limit
    }

    pub fn usage(&self) -> io::Result<Usage> {
        let entries = self.entries()?;
        Ok(Usage { entries: entries.len(), bytes: entries.iter().map(|entry| entry.bytes).sum() })
    }

    pub fn clear(&self) -> io::Result<()> {
        self.trim(0)
    }

    pub(crate) fn load<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        let mut file = File::open(self.path(key)).ok()?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).ok()?;
        let value = key.open(&bytes)?;
        // A read-only cache cannot record the use, and still serves.
        let _ = file.set_modified(SystemTime::now());
        Some(value)
    }

    pub(crate) fn store(&self, key: Key, value: &impl Serialize) {
        // A full or read-only cache only costs time.
        let _ = self.try_store(key, value);
    }

    fn try_store(&self, key: Key, value: &impl Serialize) -> io::Result<()> {
        let sealed = key.seal(value);
        // Entries become running code, so no other user may write them.
        fs::DirBuilder::new().recursive(true).mode(0o700).create(&self.directory)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.directory)?;
        file.write_all(&sealed)?;
        file.persist(self.path(key))?;

        // Listing the folder is slow, so it is done at random, by the key's bits, about once for
        // each sixty-fourth of the limit that is written.
        if key.short() % (self.limit / 64) < disk_bytes(sealed.len() as u64) {
            self.trim(self.limit - self.limit / 8)?;
        }
        Ok(())
    }

    /// Deletes the entries used longest ago until `bytes` remain. What a killed process left
    /// half written counts as an entry that is never used.
    fn trim(&self, bytes: u64) -> io::Result<()> {
        let mut entries = self.entries()?;
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.last_used));
        let mut total = 0;
        for entry in entries {
            total += entry.bytes;
            if total > bytes {
                fs::remove_file(entry.path).or_else(ignore_missing)?;
            }
        }
        Ok(())
    }

    fn entries(&self) -> io::Result<Vec<Entry>> {
        let describe = |file: io::Result<fs::DirEntry>| {
            let file = file.ok()?;
            let metadata = file.metadata().ok().filter(fs::Metadata::is_file)?;
            let (last_used, bytes) = (metadata.modified().ok()?, disk_bytes(metadata.len()));
            Some(Entry { last_used, bytes, path: file.path() })
        };
        let files = fs::read_dir(&self.directory);
        files.map(|files| files.filter_map(describe).collect()).or_else(ignore_missing)
    }

    fn path(&self, key: Key) -> PathBuf {
        self.directory.join(key.0.to_hex().as_str())
    }
}

/// The cached result for `key`, or else what `make` gives, which is then cached.
pub(crate) fn cached<T: Serialize + DeserializeOwned, E>(
    key: Key,
    make: impl FnOnce() -> Result<T, E>,
) -> Result<(T, Provenance), E> {
    let cache = Cache::open();
    if let Some(value) = cache.as_ref().and_then(|cache| cache.load(key)) {
        return Ok((value, Provenance::Cache));
    }
    let value = make()?;
    if let Some(cache) = cache {
        cache.store(key, &value);
    }
    Ok((value, Provenance::Made))
}

/// What a file of `length` bytes takes on a typical disk.
fn disk_bytes(length: u64) -> u64 {
    length.max(1).next_multiple_of(4096)
}

fn ignore_missing<T: Default>(error: io::Error) -> io::Result<T> {
    if error.kind() == io::ErrorKind::NotFound { Ok(T::default()) } else { Err(error) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scratch(limit: u64) -> (tempfile::TempDir, Cache) {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache { directory: folder.path().join("code"), limit };
        (folder, cache)
    }

    #[test]
    fn a_damaged_or_misplaced_entry_is_a_miss() {
        let (_folder, cache) = scratch(1 << 20);
        let key = Key::of("a");
        cache.store(key, &"value");
        assert_eq!(cache.load::<String>(key).as_deref(), Some("value"));

        fs::copy(cache.path(key), cache.path(Key::of("b"))).unwrap();
        assert_eq!(cache.load::<String>(Key::of("b")), None);

        let good = fs::read(cache.path(key)).unwrap();
        for index in 0..good.len() {
            let mut flipped = good.clone();
            flipped[index] ^= 1;
            for damaged in [&flipped[..], &good[..index]] {
                fs::write(cache.path(key), damaged).unwrap();
                assert_eq!(cache.load::<String>(key), None);
            }
        }
    }

    #[test]
    fn the_limit_holds_and_spares_what_is_in_use() {
        let (_folder, cache) = scratch(1 << 20);
        let block = vec![7u8; 30_000];
        cache.store(Key::of("favourite"), &block);
        for index in 0..100 {
            cache.store(Key::of(index), &block);
            assert!(cache.load::<Vec<u8>>(Key::of("favourite")).is_some());
            assert!(cache.usage().unwrap().bytes <= cache.limit());
        }
        assert_eq!(cache.load::<Vec<u8>>(Key::of(0)), None);
        cache.clear().unwrap();
        assert_eq!(cache.usage().unwrap(), Usage::default());
    }
}
