package schedmetrics;

/** The shape of a struct of the C ABI. The build gives each struct in {@code Header} one. */
final class Layout {
  final int words;
  /** A bit for each word that points to a text. The next word is its length. */
  final long texts;
  /** Likewise for amounts. */
  final long amounts;

  Layout(int bytes, long texts, long amounts) {
    words = bytes / Long.BYTES;
    this.texts = texts;
    this.amounts = amounts;
  }
}
