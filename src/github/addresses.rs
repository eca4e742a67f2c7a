//! The addresses of github.com, a tenant of ghe.com or an Enterprise Server.

use anyhow::Context;
use url::Url;

use crate::net;

/// Where one GitHub installation is.
#[derive(Clone, Debug)]
pub(crate) struct GitHubUrls {
    pub(crate) api: Url,
    pub(crate) graphql: Url,
    pub(crate) site: Url,
}

impl GitHubUrls {
    /// The addresses that go with a site: github.com, a tenant of ghe.com, or an Enterprise Server.
    pub(crate) fn of_site(site: Url) -> anyhow::Result<Self> {
        let host = site.host_str().unwrap_or_default();
        if host == "github.com" || host.ends_with(".ghe.com") {
            let api = Url::parse(&format!("https://api.{host}"))?;
            return Ok(Self { graphql: api.join("graphql")?, api, site });
        }
        Ok(Self { api: site.join("/api/v3")?, graphql: site.join("/api/graphql")?, site })
    }

    /// As `GITHUB_SERVER_URL`, `GITHUB_API_URL` and `GITHUB_GRAPHQL_URL` say; by default, github.com.
    pub(crate) fn from_environment() -> anyhow::Result<Self> {
        let address = |name: &str| {
            let value = std::env::var(name).ok().filter(|value| !value.is_empty());
            value.map(|value| net::web_address(&value).with_context(|| format!("cannot use `{name}`"))).transpose()
        };
        let usual = Self::of_site(address("GITHUB_SERVER_URL")?.unwrap_or(Url::parse("https://github.com")?))?;
        Ok(Self {
            api: address("GITHUB_API_URL")?.unwrap_or(usual.api),
            graphql: address("GITHUB_GRAPHQL_URL")?.unwrap_or(usual.graphql),
            site: usual.site,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_site_has_its_own_api_addresses() {
        let of = |site: &str| {
            let addresses = GitHubUrls::of_site(site.parse().unwrap()).unwrap();
            format!("{} {}", addresses.api, addresses.graphql)
        };
        assert_eq!(of("https://github.com"), "https://api.github.com/ https://api.github.com/graphql");
        assert_eq!(of("https://acme.ghe.com"), "https://api.acme.ghe.com/ https://api.acme.ghe.com/graphql");
        assert_eq!(of("https://git.example"), "https://git.example/api/v3 https://git.example/api/graphql");
    }
}
