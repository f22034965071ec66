/** JMH benchmarks of the public API. JMH runs them from the class path. */
@SuppressWarnings("requires-automatic") // JMH has no module descriptor.
module io.jfabric.bench {
  requires io.jfabric.api;
  requires io.jfabric.gnisim;
  requires jmh.core;
}
