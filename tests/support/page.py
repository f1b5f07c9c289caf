"""A metrics page, as read by a parser that shares nothing with the library."""

from prometheus_client.parser import text_string_to_metric_families


class Page:
    """For OpenMetrics, pass `prometheus_client.openmetrics.parser`'s function of the same name as `parse`."""

    def __init__(self, text, parse=text_string_to_metric_families):
        self.text = text
        self.families = list(parse(text))
        # From (name, frozenset of (label, value)) to the sample's value.
        self.samples = {}
        for family in self.families:
            for sample in family.samples:
                key = (sample.name, frozenset(sample.labels.items()))
                assert key not in self.samples, f"{key} is on the page twice"
                self.samples[key] = sample.value

    def value(self, name, /, **labels):
        """The sample with exactly these labels, or None."""
        return self.samples.get((name, frozenset(labels.items())))

    def select(self, name, /, **labels):
        """(labels, value) for each sample that has at least these labels."""
        return [
            (dict(its_labels), value)
            for (its_name, its_labels), value in self.samples.items()
            if its_name == name and its_labels >= labels.items()
        ]
