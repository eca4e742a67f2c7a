//! How a project runs Javadoc.

use crate::analysis::text::regex;
use crate::analysis::tool::setup::{BuildSettings, Role, Setup};

pub(super) static SETUPS: &[Setup] = &[Setup {
    // ./gradlew build -x javadoc
    except: Some(|| regex!(r"(-x|--exclude-task) :?javadoc")),
    advice,
    // mvn javadoc:jar
    ..Setup::new("Javadoc", Role::Api, || regex!(r"(^|[\s:])javadoc([\s:]|$)"))
}];

fn advice(settings: &BuildSettings) -> Vec<String> {
    if settings.calls.contains("-Xmaxerrs") && settings.calls.contains("-Xmaxwarns") {
        return Vec::new();
    }
    vec![
        "Give Javadoc `-Xmaxerrs 10000 -Xmaxwarns 10000`. By default it stops after 100 errors or 100 warnings."
            .to_owned(),
    ]
}
