//! A network that fails on purpose.

use crate::site::Site;
use landfall::target::sql_server::Address;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::SeqCst};
use std::thread;

const USUAL_PORT: u16 = 1433;
const NO_CUT: i64 = i64::MAX;

/// Writes `relayed.toml`, by which the site reaches its server through a relay.
/// Once the relay has passed on `connections`, it refuses more.
///
/// Store a number in what it returns, and one connection is cut when clients have sent so many
/// more bytes. What was sent before the cut still reaches the server, but no answer comes back.
pub fn through_a_relay(site: &Site, connections: usize) -> Arc<AtomicI64> {
    let direct = site.server.as_ref().unwrap();
    let address = Address::parse(direct).unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();

    let port = listener.local_addr().unwrap().port();
    let relayed = toml::Value::from(format!("{direct};Server=127.0.0.1,{port}"));
    site.write(
        "relayed.toml",
        format!("settle = \"0s\"\n[target]\nsql_server = {relayed}"),
    );

    let bytes_until_the_cut = Arc::new(AtomicI64::new(NO_CUT));
    let budget = bytes_until_the_cut.clone();
    thread::spawn(move || {
        for client in listener.incoming().flatten().take(connections) {
            relay(client, &address, budget.clone()).unwrap();
        }
    });
    bytes_until_the_cut
}

fn relay(client: TcpStream, address: &Address, budget: Arc<AtomicI64>) -> io::Result<()> {
    let port = address.port.unwrap_or(USUAL_PORT);
    let server = TcpStream::connect((address.host.as_str(), port))?;
    server.set_nodelay(true)?;
    client.set_nodelay(true)?;

    let mut from_server = server.try_clone()?;
    let mut to_client = client.try_clone()?;
    thread::spawn(move || io::copy(&mut from_server, &mut to_client));
    thread::spawn(move || pass_requests(client, server, &budget));
    Ok(())
}

fn pass_requests(
    mut client: TcpStream,
    mut server: TcpStream,
    budget: &AtomicI64,
) -> io::Result<()> {
    let mut buffer = [0; 1 << 16];
    while let Ok(length @ 1..) = client.read(&mut buffer) {
        if runs_out(budget, length as i64) {
            client.shutdown(Shutdown::Both)?;
        }
        server.write_all(&buffer[..length])?;
    }
    server.shutdown(Shutdown::Write)
}

/// Spends `bytes`. A budget that runs out is lifted, so that only one connection is cut.
fn runs_out(budget: &AtomicI64, bytes: i64) -> bool {
    let spend = |left| Some(if left < bytes { NO_CUT } else { left - bytes });
    let before = budget.fetch_update(SeqCst, SeqCst, spend).unwrap();
    before < bytes
}
