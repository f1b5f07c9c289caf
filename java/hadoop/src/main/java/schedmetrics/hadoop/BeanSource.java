package schedmetrics.hadoop;

import org.apache.hadoop.metrics2.MetricsCollector;
import org.apache.hadoop.metrics2.MetricsInfo;
import org.apache.hadoop.metrics2.MetricsRecordBuilder;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.MetricsSystem;
import org.apache.hadoop.metrics2.lib.Interns;
import schedmetrics.Kind;
import schedmetrics.Sample;

/** One bean of the YARN view, from {@link Beans}. Reading it resets nothing. */
public final class BeanSource implements MetricsSource {
  private final Beans beans;
  private final String name;
  private final String record;
  private final MetricsInfo tag;
  private final String tagValue;

  BeanSource(Beans beans, String name, String record, String tag, String tagValue) {
    this.beans = beans;
    this.name = name;
    this.record = record;
    this.tag = Interns.info(tag, "What the metrics are about");
    this.tagValue = tagValue;
  }

  /** Returns Hadoop's name for the source, such as {@code QueueMetrics,q0=root}, by which it is unregistered. */
  public String name() {
    return name;
  }

  /** Registers the source under its name. */
  public void register(MetricsSystem system) {
    system.register(name, record + ", from schedmetrics", this);
  }

  @Override
  public void getMetrics(MetricsCollector collector, boolean all) {
    MetricsRecordBuilder builder = collector.addRecord(record).tag(tag, tagValue).setContext("yarn");
    for (Sample sample : beans.read(name)) {
      add(builder, sample);
    }
  }

  private static void add(MetricsRecordBuilder builder, Sample sample) {
    MetricsInfo info = Interns.info(sample.name(), sample.help());
    String type = sample.labels().get("type");
    // By way of long, so that an int wraps as Hadoop's own does.
    long whole = (long) sample.value();
    if (type.equals("double")) {
      builder.addGauge(info, sample.value());
    } else if (sample.kind() == Kind.COUNTER && type.equals("int")) {
      builder.addCounter(info, (int) whole);
    } else if (sample.kind() == Kind.COUNTER) {
      builder.addCounter(info, whole);
    } else if (type.equals("int")) {
      builder.addGauge(info, (int) whole);
    } else {
      builder.addGauge(info, whole);
    }
  }
}
