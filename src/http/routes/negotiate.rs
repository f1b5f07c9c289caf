//! The `Accept` and `Accept-Encoding` headers.

use crate::encode::Format;

/// One choice in such a header, as in `text/plain;version=0.0.4;q=0.5`.
struct Offer<'a>(&'a str);

impl<'a> Offer<'a> {
    fn all(header: &'a str) -> impl Iterator<Item = Offer<'a>> {
        header.split(',').map(Offer)
    }

    fn is(&self, name: &str) -> bool {
        self.0.split(';').next().is_some_and(|offered| offered.trim().eq_ignore_ascii_case(name))
    }

    fn parameter(&self, name: &str) -> Option<&'a str> {
        let mut parameters = self.0.split(';').skip(1).filter_map(|parameter| parameter.split_once('='));
        parameters
            .find(|(key, _)| key.trim().eq_ignore_ascii_case(name))
            .map(|(_, value)| value.trim().trim_matches('"'))
    }

    /// 0, which refuses the choice, if it cannot be read.
    fn quality(&self) -> f32 {
        self.parameter("q").map_or(1.0, |text| text.parse().ok().filter(|q| (0.0..=1.0).contains(q)).unwrap_or(0.0))
    }

    fn is_wildcard(&self) -> bool {
        self.is("*/*") || self.is("text/*")
    }

    fn format(&self) -> Option<Format> {
        let allows = |version| self.parameter("version").is_none_or(|asked| asked == version);
        if self.is("application/vnd.google.protobuf") {
            let families = self.parameter("proto") == Some("io.prometheus.client.MetricFamily");
            (families && self.parameter("encoding") == Some("delimited")).then_some(Format::Protobuf)
        } else if self.is("application/openmetrics-text") {
            allows("1.0.0").then_some(Format::OPEN_METRICS)
        } else {
            (self.is_wildcard() || self.is("text/plain") && allows("0.0.4")).then_some(Format::TEXT)
        }
    }
}

/// The format of the highest quality. Among equals a named one beats a wildcard, and then the first wins.
/// A client that asks for none of them gets text, which is of more use than a 406.
pub fn format(accept: &str) -> Format {
    let offers =
        Offer::all(accept).filter_map(|offer| Some(((offer.quality(), !offer.is_wildcard()), offer.format()?)));
    let welcome = offers.filter(|((quality, _), _)| *quality > 0.0);
    welcome.reduce(|best, next| if next.0 > best.0 { next } else { best }).map_or(Format::TEXT, |(_, format)| format)
}

#[cfg(feature = "exporter")]
pub fn asks_for_html(accept: &str) -> bool {
    Offer::all(accept).any(|offer| offer.is("text/html") && offer.quality() > 0.0)
}

pub fn accepts_gzip(accept_encoding: &str) -> bool {
    let offer = |name| Offer::all(accept_encoding).find(|offer| offer.is(name));
    offer("gzip").or_else(|| offer("*")).is_some_and(|offer| offer.quality() > 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROTOBUF: &str = "application/vnd.google.protobuf;proto=io.prometheus.client.MetricFamily;encoding=delimited";
    const OPEN_METRICS: &str = "application/openmetrics-text";

    #[test]
    fn the_best_format_on_offer_is_chosen() {
        let prometheus_2 =
            format!("{OPEN_METRICS};version=1.0.0,{OPEN_METRICS};version=0.0.1;q=0.75,text/plain;version=0.0.4;q=0.5");
        for (header, expected) in [
            (String::new(), Format::TEXT),
            ("application/json".to_owned(), Format::TEXT),
            ("text/html,application/xml;q=0.9,*/*;q=0.8".to_owned(), Format::TEXT),
            (format!("{PROTOBUF},{prometheus_2}"), Format::Protobuf),
            (prometheus_2, Format::OPEN_METRICS),
            (format!("*/*, {OPEN_METRICS}"), Format::OPEN_METRICS),
            (format!("text/plain, {OPEN_METRICS}"), Format::TEXT),
            (format!("text/plain;version=1.0.0, {OPEN_METRICS};escaping=allow-utf-8;q=0.1"), Format::OPEN_METRICS),
            ("Application/OpenMetrics-Text ; Version=\"1.0.0\"".to_owned(), Format::OPEN_METRICS),
            (format!("{OPEN_METRICS};version=2.0.0"), Format::TEXT),
            (format!("{OPEN_METRICS};q=0"), Format::TEXT),
            (PROTOBUF.replace("delimited", "text"), Format::TEXT),
            ("application/vnd.google.protobuf".to_owned(), Format::TEXT),
        ] {
            assert_eq!(format(&header), expected, "{header}");
        }
    }

    #[test]
    fn noise_around_the_offers_never_changes_the_choice() {
        let known = [("text/plain", Format::TEXT), (OPEN_METRICS, Format::OPEN_METRICS), (PROTOBUF, Format::Protobuf)];
        let scraps =
            [",", ";", "=", "\"", "q", "q=", "NaN", "1e9", "-1", "0.5", " ", "\t", "\0", "é", "🦀", "version", "x/y"];
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..20_000 {
            let mut qualities = [0, 1, 250, 999, 1000];
            random.shuffle(&mut qualities);
            let (mut header, mut best) = (String::new(), (0, Format::TEXT));
            for quality in &qualities[..random.usize(..=5)] {
                let (name, offered) = known[random.usize(..known.len())];
                header.extend((0..random.usize(..12)).map(|_| scraps[random.usize(..scraps.len())]));
                header += &format!(", {name} ;q={},", f64::from(*quality) / 1000.0);
                best = if *quality > best.0 { (*quality, offered) } else { best };
            }
            assert_eq!(format(&header), best.1, "{header:?}");
            assert!(!accepts_gzip(&header), "{header:?}");
            let cut = random.usize(..=header.len());
            let start = String::from_utf8_lossy(&header.as_bytes()[..cut]);
            assert!(format(&start) != Format::Protobuf || start.contains(PROTOBUF), "{start:?}");
        }
    }

    #[test]
    fn gzip_is_used_only_where_it_is_welcome() {
        for header in ["gzip", "deflate, GZIP;q=0.5", "*", "br, * ; q=1"] {
            assert!(accepts_gzip(header), "{header}");
        }
        for header in ["", "identity", "gzip;q=0", "gzip; q=0.0, *", "gzipped", "gzip;q=NaN"] {
            assert!(!accepts_gzip(header), "{header}");
        }
    }
}
