package io.jfabric.testkit.conformance;

/** The table of commands and expectations. */
final class Commands {
  private Commands() {}

  /** Takes from the line the words and options that its verb has. */
  static Step parse(String verb, Line line, boolean connected) {
    return switch (verb) {
      case "endpoint" -> ObjectCommands.endpoint(line, connected);
      case "start" -> ObjectCommands.start(line);
      case "insert" -> ObjectCommands.insert(line);
      case "remove" -> ObjectCommands.remove(line);
      case "close" -> ObjectCommands.close(line);
      case "region" -> MemoryCommands.region(line);
      case "store" -> MemoryCommands.store(line);
      case "counter" -> CounterCommands.counter(line);
      case "count" -> CounterCommands.count(line);
      case "wait" -> CounterCommands.startWait(line);
      case "listen", "connect", "accept", "reject", "shutdown" ->
          ConnectionCommands.parse(verb, line, connected);
      case "cqread" -> QueueCommands.read(line);
      case "cqreaderr" -> QueueCommands.readError(line);
      case "cqwait" -> QueueCommands.await(line);
      case "settle" -> Step.of(run -> run.rounds().settle());
      case "ignore" -> QueueCommands.ignore(line);
      case "send", "inject", "recv", "write", "inject-write", "read" ->
          new Transfer(verb, line, connected);
      case "atomic", "inject-atomic", "fetch", "compare" -> new AtomicTransfer(verb, line);
      case "cancel" -> Post.cancel(line);
      case "expect" -> expectation(line);
      default -> throw Stop.malformed("unknown command '" + verb + "'");
    };
  }

  private static Step expectation(Line line) {
    String what = line.word("what to expect");
    return switch (what) {
      case "done" -> new ExpectCompletion(Pending.Kind.DONE, line);
      case "error" -> new ExpectCompletion(Pending.Kind.ERROR, line);
      case "released" -> new ExpectCompletion(Pending.Kind.RELEASED, line);
      case "nothing" -> QueueCommands.expectNothing(line);
      case "data" -> MemoryCommands.expectData(line);
      case "values" -> MemoryCommands.expectValues(line);
      case "counter" -> CounterCommands.expectCounter(line);
      case "wait" -> CounterCommands.expectWait(line);
      case "address" -> ObjectCommands.expectAddress(line);
      case "event" -> ConnectionCommands.expectEvent(line);
      default -> throw Stop.malformed("unknown expectation '" + what + "'");
    };
  }
}
