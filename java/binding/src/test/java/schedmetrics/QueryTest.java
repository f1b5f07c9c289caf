package schedmetrics;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static schedmetrics.Support.SOAK;
import static schedmetrics.Support.manual;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Holds the YARN view's bean names and its {@code qry} to the JDK's own {@code ObjectName}. */
class QueryTest {
  private static final String[] SEGMENTS = {"a", "ab", "a b", "a,b", "k=v", "x:y", "\"", "*", "?", "\\", "\\*", "\n"};
  private static final String[] STARTS = {"", "*:*", "H?d*:*", "*:name=QueueMetrics,*", "Hadoop:*,q1=a*",
    "*:q1=\"*\",*",
    "Hadoop:name=ClusterMetrics,service=ResourceManager", "*:service=*,name=*,q0=root,q1=?", "*:q1=\"\\*\",*"};
  private static final String[] PIECES = {"*", "?", ",", "=", ":", "\"", "\\", "\n", " ", "a", "n", ",*", ",q0=root"};

  private final Registry registry = manual().view(View.YARN).build();
  private final Map<String, String> queueOfBean = new TreeMap<>();

  @BeforeEach
  void registerQueues() {
    Arrays.stream(SEGMENTS).forEach(segment -> registry.registerQueue("root." + segment));
    registry.visit(View.YARN, sample -> queueOfBean.put(sample.labels().get("bean"), sample.labels().get("queue")));
    // It has only a text, and so no sample.
    queueOfBean.put("Hadoop:service=ResourceManager,name=RMInfo", null);
  }

  @AfterEach
  void close() {
    registry.close();
  }

  @Test
  void aBeansNameHoldsItsQueuesSegment() throws MalformedObjectNameException {
    Set<String> segments = new TreeSet<>();
    for (String bean : queueOfBean.keySet()) {
      ObjectName name = new ObjectName(bean);
      assertFalse(name.isPattern(), bean);
      String value = name.getKeyProperty("q1");
      if (value != null) {
        String segment = value.startsWith("\"") ? ObjectName.unquote(value) : value;
        assertEquals("root." + segment, queueOfBean.get(bean));
        segments.add(segment);
      }
    }
    assertEquals(new TreeSet<>(Arrays.asList(SEGMENTS)), segments);
  }

  private String expected(String query) {
    try {
      ObjectName pattern = new ObjectName(query);
      // The JDK, against its own documentation, takes any character after a closing quote for a comma.
      for (Map.Entry<String, String> property : pattern.getKeyPropertyList().entrySet()) {
        if (!(query + ",").contains(property + ",")) {
          return "400 []";
        }
      }
      Set<String> names = new TreeSet<>();
      for (String bean : queueOfBean.keySet()) {
        if (pattern.apply(new ObjectName(bean))) {
          names.add(bean.replace("\\", "\\\\").replace("\"", "\\\""));
        }
      }
      return "200 " + names;
    } catch (MalformedObjectNameException malformed) {
      return "400 []";
    }
  }

  private String answered(String query) throws IOException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    AtomicInteger answer = new AtomicInteger();
    registry.respond("GET", "/jmx?qry=" + URLEncoder.encode(query, "UTF-8"), name -> null, (status, headers) -> {
      answer.set(status);
      return body;
    });
    Set<String> names = new TreeSet<>();
    for (Matcher name = Pattern.compile("\"name\" : \"(.*)\",").matcher(body.toString("UTF-8")); name.find();) {
      names.add(name.group(1));
    }
    return answer + " " + names;
  }

  @Test
  void aQuerySelectsWhatTheJdkWould() throws IOException {
    List<String> starts = new ArrayList<>(Arrays.asList(STARTS));
    starts.addAll(queueOfBean.keySet());
    Random random = new Random(4);
    Set<String> outcomes = new TreeSet<>();
    for (int i = 0; i < 2000 * SOAK; i++) {
      StringBuilder query = new StringBuilder(starts.get(random.nextInt(starts.size())));
      for (int edits = random.nextInt(4); edits > 0; edits--) {
        // Near the end, where the quotes and the wildcards are.
        int at = Math.max(0, query.length() - random.nextInt(random.nextBoolean() ? 8 : 70));
        query.replace(at, at + random.nextInt(3), random.nextInt(4) == 0 ? "" : PIECES[random.nextInt(PIECES.length)]);
      }
      String expected = expected(query.toString());
      assertEquals(expected, answered(query.toString()), query.toString());
      outcomes.add(expected);
    }
    assertTrue(outcomes.size() > 15, "the queries are too alike: " + outcomes);
  }
}
