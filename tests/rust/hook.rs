//! A host with a panic hook of its own, whose callback panics inside the library.

use schedmetrics::{Error, Registry, View};

fn main() -> Result<(), Error> {
    std::panic::set_hook(Box::new(|_| println!("the host's hook ran")));
    let registry = Registry::new()?;
    println!("{}", registry.visit(View::Native, |_| panic!("a slip")).unwrap_err());
    registry.register_queue("root")?;
    println!("the host went on");
    Ok(())
}
