/** Checks a provider against the conformance scenarios. */
module io.jfabric.testkit {
  requires transitive io.jfabric.api;
  requires transitive io.jfabric.gnisim;
  requires org.slf4j;

  exports io.jfabric.testkit.conformance;
}
