//! How RocksDB is set up.

use rocksdb::{BlockBasedOptions, Cache, DBCompressionType, DBRecoveryMode, LogLevel, Options};

/// Half of `memory_bytes` goes to two write buffers, and half to a cache that also holds indexes and filters.
pub fn options(memory_bytes: u64) -> Options {
    let quarter = (memory_bytes / 4) as usize;
    let mut table = BlockBasedOptions::default();
    table.set_block_cache(&Cache::new_lru_cache(2 * quarter));
    table.set_cache_index_and_filter_blocks(true);
    // Every new submission looks for a request id that is almost never there.
    table.set_bloom_filter(10.0, false);
    // Partitioned, so that a lookup in a large journal loads a few kilobytes and not a table's whole filter.
    table.set_index_type(rocksdb::BlockBasedIndexType::TwoLevelIndexSearch);
    table.set_partition_filters(true);
    table.set_pin_top_level_index_and_filter(true);

    let mut options = Options::default();
    options.set_block_based_table_factory(&table);
    options.set_write_buffer_size(quarter);
    options.set_max_write_buffer_number(2);
    // New data sorts after old, but every flush spans all tables. Small levels and files let old data just move down.
    options.set_max_bytes_for_level_base(4 * quarter as u64);
    options.set_target_file_size_base((quarter as u64 / 2).max(1 << 20));
    options.set_compression_type(DBCompressionType::Lz4);
    options.set_max_manifest_file_size(4 << 20);
    options.set_max_open_files(256);
    options.set_max_file_opening_threads(1);
    options.set_allow_concurrent_memtable_write(false);
    // This mode stops at the first bad record. Whether that is a torn tail or damage, the sync mark tells.
    options.set_wal_recovery_mode(DBRecoveryMode::PointInTime);
    options.set_log_level(LogLevel::Warn);
    options.set_keep_log_file_num(2);
    options.set_max_log_file_size(1 << 20);
    options.set_stats_dump_period_sec(0);
    options.set_stats_persist_period_sec(0);
    // A write is near the last one to its table, so the search for its place begins there.
    with(&options, "memtable_insert_with_hint_prefix_extractor=rocksdb.CappedPrefix.1")
}

/// Makes each log name the end of the one before it. A power loss can take the tail of one log and spare the next,
/// and recovery must then stop at the gap.
pub fn chain_logs(options: &Options) -> Options {
    with(options, "track_and_verify_wals=true")
}

/// For the options that have no setter.
fn with(options: &Options, setting: &str) -> Options {
    options.clone().get_options_from_string(setting).expect("RocksDB knows this option")
}
