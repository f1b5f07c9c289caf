//! Metrics for cluster schedulers. The public interface is the C ABI in `ffi`.
