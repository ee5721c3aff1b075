//! Stand-ins for the member clusters, in a simulation.

use jiff::Timestamp;

use super::member::{Applied, Content, Member};
use crate::engine::{Event, Health};

pub fn observe(member: &mut Member, event: Event, now: Timestamp) {
    match event {
        Event::Reconnected => {
            if let Some(cluster) = &mut member.cluster {
                (cluster.is_ready, cluster.ready_since) = (true, Some(now));
                cluster.is_tainted = cluster.is_tainted_by_hand;
            }
        }
        Event::PickedUp(_) | Event::Lingers | Event::TakesTurn(_) => {}
        _ if !member.is_ready() && member.cluster.is_some() => {}
        Event::CleanedUp => {
            (member.works).retain(|work| work.content == Content::Marker || work.deleted.is_none())
        }
        Event::Reported(_) if member.is_suspended() => {}
        Event::Reported(health) => {
            let works = member.works.iter_mut();
            for work in works.filter(|work| work.content == Content::Service && work.is_named) {
                // Karmada does not look at what stands behind a Service.
                work.applied = match health {
                    Health::Healthy | Health::Broken => Applied::Healthy,
                    Health::Failing => Applied::Failed,
                };
                work.applied_since = Some(now);
            }
        }
    }
}
