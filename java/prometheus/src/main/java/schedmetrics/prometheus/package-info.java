/** Puts a registry's series on the page of a host that has Prometheus's client_java 1.x, or Micrometer on top of it. */
package schedmetrics.prometheus;
