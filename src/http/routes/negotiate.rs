//! The `Accept` and `Accept-Encoding` headers.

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
}

pub fn accepts_gzip(accept_encoding: &str) -> bool {
    let offer = |name| Offer::all(accept_encoding).find(|offer| offer.is(name));
    offer("gzip").or_else(|| offer("*")).is_some_and(|offer| offer.quality() > 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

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
