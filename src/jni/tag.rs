//! The tags of the fields that Java packs. The build makes `schedmetrics.Tag` from these lines.
//!
//! A jar loads any later library of its major version, so a number never changes and is never used again.

// A report of a task, an application or a node.
pub const ID: u8 = 1;
pub const STATE: u8 = 2;
pub const FLAGS: u8 = 3;
pub const HELD_AS: u8 = 4;
pub const RESOURCES: u8 = 5;
pub const SOURCE: u8 = 6;
pub const REASON: u8 = 7;
pub const CAUSE: u8 = 8;
pub const COUNT: u8 = 9;
pub const WAITED: u8 = 10;
pub const FROM: u8 = 11;
pub const BY: u8 = 12;
pub const STATE_NAME: u8 = 13;
pub const CAPACITY: u8 = 14;
pub const FREE: u8 = 15;
// The values of the dimensions, in the order of declaration.
pub const FIRST_DIMENSION: u8 = 48;
pub const LAST_DIMENSION: u8 = 63;

// The options of a registry.
pub const VIEW: u8 = 64;
pub const NAME_PREFIX: u8 = 65;
pub const SEPARATOR: u8 = 66;
pub const START_TIME: u8 = 67;
pub const HISTORY_PERIOD: u8 = 68;
pub const HISTORY_CAPACITY: u8 = 69;
pub const WINDOW: u8 = 70;
pub const PULL_TIMEOUT: u8 = 71;
pub const WAIT_BUCKETS: u8 = 72;
pub const MAX_QUEUES: u8 = 96;
pub const MAX_DEPTH: u8 = 97;
pub const MAX_PATH_BYTES: u8 = 98;
pub const MAX_RESOURCE_TYPES: u8 = 99;
pub const MAX_TASKS: u8 = 100;
pub const MAX_APPS: u8 = 101;
pub const MAX_STATUSES: u8 = 102;
pub const MAX_SERIES: u8 = 103;
pub const MAX_SERIES_BYTES: u8 = 104;
pub const MAX_PULL_GAUGES: u8 = 105;
pub const MAX_FAMILIES: u8 = 106;
pub const MAX_TEXT_BYTES: u8 = 107;
pub const MAX_PAGE_BYTES: u8 = 108;
pub const MAX_NODES: u8 = 109;
pub const MAX_PREEMPTION_PAIRS: u8 = 110;

// The options of an exporter.
pub const TOKEN: u8 = 128;
pub const MAX_CONNECTIONS: u8 = 129;
pub const TIMEOUT: u8 = 130;
pub const TLS_CERT_FILE: u8 = 131;
pub const TLS_KEY_FILE: u8 = 132;
pub const TLS_CLIENT_CA_FILE: u8 = 133;
pub const ALLOWED_HOSTS: u8 = 134;

// A request.
pub const METHOD: u8 = 160;
pub const TARGET: u8 = 161;
pub const ACCEPT: u8 = 162;
pub const ACCEPT_ENCODING: u8 = 163;
pub const SCRAPE_TIMEOUT: u8 = 164;
