//! A network that fails on purpose.

use crate::site::Site;
use landfall::target::sql_server::Address;
use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::SeqCst};

/// Passes bytes between the site and its server, and cuts a connection once the client has sent `budget` more.
/// What was sent before the cut still reaches the server; no answer comes back.
/// Once it has passed on `connections`, it refuses more.
pub fn through_a_relay(site: &Site, connections: usize) -> Arc<AtomicI64> {
    let connection = site.server.clone().unwrap();
    let (address, listener, budget) = (
        Address::parse(&connection).unwrap(),
        TcpListener::bind("127.0.0.1:0").unwrap(),
        Arc::new(AtomicI64::new(i64::MAX)),
    );
    let relayed = format!(
        "{connection};Server=127.0.0.1,{}",
        listener.local_addr().unwrap().port()
    );
    site.write(
        "relayed.toml",
        format!(
            "settle = \"0s\"\n[target]\nsql_server = {}",
            toml::Value::from(relayed)
        ),
    );
    let shared = budget.clone();
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten().take(connections) {
            let (mut server, budget) = (
                TcpStream::connect((address.host.as_str(), address.port.unwrap_or(1433))).unwrap(),
                shared.clone(),
            );
            let (mut answers, mut back) =
                (server.try_clone().unwrap(), client.try_clone().unwrap());
            server
                .set_nodelay(true)
                .and_then(|()| client.set_nodelay(true))
                .unwrap();
            std::thread::spawn(move || std::io::copy(&mut answers, &mut back));
            std::thread::spawn(move || {
                let mut buffer = [0; 1 << 16];
                while let Ok(length @ 1..) = client.read(&mut buffer) {
                    let cuts = budget
                        .fetch_update(SeqCst, SeqCst, |left| {
                            Some(if left < length as i64 {
                                i64::MAX
                            } else {
                                left - length as i64
                            })
                        })
                        .unwrap()
                        < length as i64;
                    cuts.then(|| client.shutdown(Shutdown::Both));
                    _ = server.write_all(&buffer[..length]);
                }
                _ = server.shutdown(Shutdown::Write);
            });
        }
    });
    budget
}
