package io.jfabric.testkit.explore;

/** Something that could differ in the program at hand, and that the search did not vary. */
enum Gap {
  THREADS("races between the threads of a rank"),
  POLLING("how often a loop polls in vain"),
  CANCELLATION("whether a cancellation comes in time"),
  PLAIN_ACCESS(
      "when remote reads and writes land, against each other and against loads and stores"),
  QUEUES(
      "time-outs, empty reads of queues and counters, and the order of entries other than those of receives"),
  LONG_SENDS("buffering of sends above the eager limit"),
  DATAGRAMS("the order and loss of datagrams"),
  ORDERED_ATOMICS("the order of atomics that follow a fence or an ordering hint"),
  SUBSETS("every subset of more than " + Requests.MAX_SUBSET_MEMBERS + " finished requests"),
  FAULTS("the moments at which faults strike");

  final String words;

  Gap(String words) {
    this.words = words;
  }
}
