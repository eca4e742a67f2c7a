use super::*;
use crate::analysis::testing::TextFiles;

const PAGES: [&str; 5] = ["index.html", "404.html", "manual/old/index.html", "manual/index.html", "faq.html"];

/// The rules of a site whose sources are in `docs`, and that publishes what is there.
fn rules(files: &[(&str, &str)], url: &str) -> HostRules {
    let published = files.iter().filter_map(|(name, text)| Some((name.strip_prefix("docs/")?, *name, *text)));
    let published = published.filter(|(address, ..)| is_published_rule_file(address));
    let url: SiteUrl = url.parse().unwrap();
    let publication = Deployment {
        url: Some(&url),
        root: url.url().path(),
        rule_files: published.map(|(address, name, text)| RuleFile { address, name, text }).collect(),
        has_sources_in: &|folder| ["", "docs"].contains(&folder),
        may_be_app: true,
    };
    HostRules::new(&publication, &TextFiles::new(files))
}

fn answer_in(files: &[(&str, &str)], url: &str, page: &str) -> String {
    let has_file = |page: &str| Address::new(page, None).files().iter().any(|file| PAGES.contains(&file.as_str()));
    match rules(files, url).answer(page, &has_file) {
        HostAnswer::NoRule => "none".to_owned(),
        HostAnswer::Redirect(address) => format!("/{address}"),
        HostAnswer::Elsewhere => "elsewhere".to_owned(),
        HostAnswer::Doubtful(_) => "doubtful".to_owned(),
    }
}

/// Each row has a file's text, and what becomes of `/guide/old/` under it.
fn check(file: &str, wrap: fn(&str) -> String, rows: &[(&str, &str)]) {
    for (text, expected) in rows {
        assert_eq!(answer_in(&[(file, &wrap(text))], "https://e.org/", "guide/old/"), *expected, "{text}");
    }
}

#[test]
fn the_lines_of_a_redirects_file() {
    let rows = [
        ("\u{feff}/guide/old /manual/old/ 301! # moved\r\n", "/manual/old/"),
        ("/guide/* /manual/:splat\n/guide/old /faq", "/manual/old/"),
        ("/guide/old /faq#why\n/guide/* /manual/:splat", "/faq#why"),
        ("/:section/:page /manual/:page/", "/manual/old/"),
        ("/gui* /manual/ 302", "/manual/"),
        ("/g/* /manual/:splat\n/Guide/old /faq\n# /guide/old /faq", "none"),
        ("/guide/* /404.html 410\n/guide/old /faq", "none"),
        ("/* /index.html 200", "none"),
        ("/* /manual/ 302", "none"),
        ("/guide/* / 200", "none"),
        ("/guide/* https://other.org:8080/:splat", "elsewhere"),
        ("/* https://other.org/v1/:splat 200", "doubtful"),
        ("https://e.org/guide/* https://e.org/manual/:splat", "/manual/old/"),
        ("https://www.e.org/guide/* /manual/:splat", "none"),
        ("/guide/* /manual/:splat 302 Country=nz", "doubtful"),
        ("/guide/* /fr/:splat 302 Language=fr", "none"),
        ("/guide/old tab=:tab /faq\n/guide/old /manual/old/", "/manual/old/"),
    ];
    check("docs/_redirects", |text| text.to_owned(), &rows);
}

#[test]
fn the_tables_of_netlify() {
    let rows = [
        ("redirects = [{ to = '/manual/:splat', from = 'guide/*' }]", "/manual/old/"),
        ("[[redirects]]\nfrom = '/guide/*'\nto = '/faq'\n[redirects.conditions]\nRole = ['a']", "doubtful"),
        ("[[headers]]\nfor = '/guide/*'", "none"),
        ("[[redirects]\n", "doubtful"),
    ];
    check("netlify.toml", |text| text.to_owned(), &rows);
}

#[test]
fn vercel_takes_a_last_slash_seriously() {
    let rows = [
        (r#""redirects": [{"source": "/guide/old", "destination": "/faq"}]"#, "none"),
        (r#""redirects": [{"source": "/guide/:p*", "destination": "/manual/:p*"}]"#, "none"),
        (
            r#""trailingSlash": false, "redirects": [{"source": "/guide/:p+", "destination": "/manual/:p+"}]"#,
            "/manual/old",
        ),
        (r#""redirects": [{"source": "/guide/:p{/}?", "destination": "/manual/:p"}]"#, "/manual/old"),
        (r#""redirects": [{"source": "/(guide|x)/(.*)", "destination": "/manual/$2"}]"#, "/manual/old/"),
        (r#""redirects": [{"source": "/guide/((?!api).*)", "destination": "/manual/$1"}]"#, "doubtful"),
        (r#""rewrites": [{"source": "/((?!api/).*)", "destination": "/index.html"}]"#, "none"),
        (r#""rewrites": [{"source": "/guide/(.*)", "destination": "/manual/$1"}]"#, "/manual/old/"),
        (r#""routes": [{"src": "/guide/(?<p>.*)", "dest": "/manual/$p"}]"#, "/manual/old/"),
        (r#""routes": [{"src": "/.*", "headers": {"a": "b"}}, {"src": "/.*", "status": 404, "dest": "/faq"}]"#, "none"),
    ];
    check("vercel.json", |text| format!("{{{text}}}"), &rows);
}

#[test]
fn the_globs_and_expressions_of_firebase() {
    let rows = [
        (r#""source": "/guide/old", "destination": "/faq""#, "/faq"),
        (r#""source": "/guide{,/**}", "destination": "/faq""#, "/faq"),
        (r#""source": "**/@(old|older)", "destination": "/faq""#, "/faq"),
        (r#""source": "/guide/:rest*", "destination": "/manual/:rest""#, "/manual/old"),
        (r#""regex": "/guide/(?P<page>[a-z]+)/", "destination": "/manual/:page""#, "/manual/old"),
        (r#""source": "/*", "destination": "/faq""#, "none"),
        (r#""source": "/guide/!(new)", "destination": "/faq""#, "doubtful"),
    ];
    check("firebase.json", |text| format!(r#"{{"hosting": {{"redirects": [{{{text}}}]}}}}"#), &rows);
}

#[test]
fn the_directives_of_apache() {
    let rows = [
        ("redirectpermanent /guide \\\n https://e.org/manual", "/manual/old/"),
        ("Redirect /gui /manual", "none"),
        ("Redirect 410 /guide/old/\nRedirect /guide /manual", "none"),
        ("RedirectMatch ^/x|^/guide/(.*) /manual/$1", "/manual/old/"),
        ("RewriteRule ^guide/(.*) /manual/$1 [R]", "none"),
        ("RewriteEngine on\nRewriteRule ^/guide/(.*) /manual/$1 [R]", "none"),
        ("RewriteEngine on\nRewriteRule ^GUIDE/(.*) /manual/$1 [NC,R=301]", "/manual/old/"),
        ("RewriteEngine on\nRewriteRule ^guide/(.*) manual/$1", "/manual/old/"),
        ("RewriteEngine on\nRewriteRule ^guide/(.*) manual/$1 [R]", "none"),
        ("Redirect /guide /manual\nRewriteEngine on\nRewriteRule old - [G]", "none"),
        ("RewriteEngine on\nRewriteCond %{HTTPS} off\nRewriteRule ^ https://%{HTTP_HOST}%{REQUEST_URI} [R]", "none"),
        ("RewriteEngine on\nRewriteCond %{HTTPS} off\nRewriteRule (.*) https://www.e.org/$1 [R]", "none"),
        ("RewriteEngine on\nRewriteRule ^guide/(.*) ${moved:$1} [R]", "doubtful"),
        ("<If \"%{HTTP_HOST} == 'a'\">\nRedirect /guide /manual\n</If>", "doubtful"),
    ];
    check("docs/.htaccess", |text| text.to_owned(), &rows);
    let in_folder = [("RewriteEngine on\nRewriteRule ^old/$ /faq [R]", "/faq")];
    check("docs/guide/.htaccess", |text| text.to_owned(), &in_folder);
}

#[test]
fn the_configuration_of_next() {
    let rows = [
        ("async redirects() { return [{ source: '/guide/:p*', destination: '/manual/:p*' }] }", "/manual/old"),
        ("rewrites: () => ({ afterFiles: [{ source: '/guide/old', destination: '/faq' }] })", "/faq"),
        ("output: 'export', redirects: () => [{ source: '/guide/old', destination: '/faq' }]", "none"),
        ("redirects: async () => moved.map(toRule)", "doubtful"),
        ("// redirects: () => [{ source: '/guide/old', destination: '/faq' }]\n", "none"),
    ];
    check("next.config.mjs", |text| format!("export default withDocs({{ {text} }})"), &rows);
}

#[test]
fn a_rule_counts_only_for_its_own_site() {
    let rule = "[[redirects]]\nfrom = '/guide/*'\nto = '/manual/:splat'";
    let answer = |files: &[(&str, &str)]| answer_in(files, "https://e.org/", "guide/old/");
    assert_eq!(answer(&[("shop/netlify.toml", rule)]), "none");
    assert_eq!(answer(&[("netlify.toml", &format!("build.publish = 'shop/dist'\n{rule}")), ("shop/a.js", "")]), "none");
    assert_eq!(answer(&[("netlify.toml", &format!("build.publish = 'docs/_build/html'\n{rule}"))]), "/manual/old/");
    assert_eq!(answer(&[("_redirects", "/guide/* /manual/:splat")]), "doubtful");
    let copied = ("netlify.toml", "build.command = 'make && cp ./_redirects site'");
    assert_eq!(answer(&[("_redirects", "/guide/* /manual/:splat"), copied]), "/manual/old/");
    assert_eq!(answer(&[("deploy/redirects.map", "/guide/old /manual/old;")]), "doubtful");
    assert_eq!(answer_in(&[("netlify.toml", rule)], "https://e.github.io/", "guide/old/"), "none");
}

#[test]
fn a_site_below_the_root_may_write_its_rules_from_either() {
    for rule in ["/w/guide/* /w/manual/:splat", "/guide/* /manual/:splat", "/guide/* /w/manual/:splat"] {
        assert_eq!(answer_in(&[("docs/_redirects", rule)], "https://e.org/w/", "guide/old/"), "/manual/old/", "{rule}");
    }
}

#[test]
fn only_a_forced_rule_replaces_a_page_that_exists() {
    let answer = |rule| answer_in(&[("docs/_redirects", rule)], "https://e.org/", "faq");
    assert_eq!(
        [answer("/faq /gone 301"), answer("/faq /gone 301!"), answer("/faq /faq/ 301!")],
        ["none", "/gone", "none"]
    );
}

#[test]
fn some_hosts_serve_a_file_under_a_last_slash() {
    let answer = |file, text| answer_in(&[(file, text)], "https://e.org/", "faq/");
    assert_eq!(answer("netlify.toml", ""), "/faq.html");
    assert_eq!(answer("vercel.json", r#"{"cleanUrls": true, "trailingSlash": true}"#), "/faq.html");
    assert_eq!(answer("vercel.json", "{}"), "none");
}

#[test]
fn a_new_rule_is_one_that_the_host_follows_and_takes_no_other_page_along() {
    let list = r#""redirects": [
    {
      "source": "/guide/**",
      "destination": "/faq"
    }
  ]"#;
    let rows = [
        ("docs/_redirects", "/a /faq\r\n# kept\r\n/guide/* /404.html 404".to_owned()),
        ("netlify.toml", "# kept\n[[redirects]]\n  from = '/a'\n  to = '/faq'\n".to_owned()),
        ("docs/.htaccess", "# kept\nRedirect /a /faq\n".to_owned()),
        ("vercel.json", r#"{"redirects": [{"source": "/a", "destination": "/faq"}]}"#.to_owned()),
        ("firebase.json", format!("{{\"hosting\": {{\n  {}}}}}", list.replace("/guide/**", "/a/**"))),
        (
            "next.config.js",
            "module.exports = { redirects: () => [ // kept\n {source: '/a', destination: '/faq'}\n] }".to_owned(),
        ),
    ];
    for (file, text) in rows {
        let files = [(file, text.as_str())];
        let rule = rules(&files, "https://e.org/").new_rule("guide/old/", "manual/old/", &TextFiles::new(&files));
        let edited = rule.unwrap().1.expect(file).applied_to(&text);
        let answer = |page| answer_in(&[(file, &edited)], "https://e.org/", page);
        let answers =
            ["guide/old/", "guide/old", "guide/old/more"].map(|page| answer(page).trim_end_matches('/').to_owned());
        assert_eq!(answers, ["/manual/old", "/manual/old", "none"], "{edited}");
    }
}

#[test]
fn a_file_with_only_a_catch_all_keeps_no_redirects() {
    let files = [("docs/_redirects", "/* /index.html 200")];
    assert!(rules(&files, "https://e.org/").new_rule("a/", "faq", &TextFiles::new(&files)).is_none());
}

#[test]
fn a_catch_all_for_the_files_of_releases_serves_no_page() {
    let rule = "/:version/* https://github.com/acme/kiln/releases/download/:version/:splat 302";
    let answer = |page| answer_in(&[("docs/_redirects", rule)], "https://e.org/", page);
    assert_eq!(["guide/old/", "guide/old.md", "v1/kiln.zip"].map(answer), ["none", "none", "doubtful"]);
}
