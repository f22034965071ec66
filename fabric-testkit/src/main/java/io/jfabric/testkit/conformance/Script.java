package io.jfabric.testkit.conformance;

import static java.util.Objects.requireNonNull;

import io.jfabric.EndpointType;
import io.jfabric.Fabric;
import io.jfabric.Hints;
import io.jfabric.Job;
import io.jfabric.internal.Text;
import io.jfabric.log.Loggers;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A scenario's commands. All are parsed before the first runs, so a typing error is never hidden.
 */
final class Script {

  private static final int MAX_COMMANDS = 1_000_000;
  private static final int MAX_EXPANDED_CHARS = 64 << 20;

  private final String name;
  private final List<Command> commands = new ArrayList<>();
  private long expandedChars;
  private @Nullable Hints hints;
  private @Nullable Verdict malformed;

  private record Command(int line, String verb, Step step, Expected expected) {}

  private Script(String name) {
    this.name = name;
  }

  static Script parse(String name, String text) {
    Script script = new Script(name);
    List<String> lines = Text.withoutMark(text).lines().toList();
    for (int number = 1; number <= lines.size(); number++) {
      try {
        script.add(number, lines.get(number - 1).strip());
      } catch (Stop stop) {
        script.malformed = stop.at(name, number);
        return script;
      }
    }
    if (script.fabrics() == 0) {
      script.malformed =
          Stop.malformed("the scenario opens no endpoint and no listener").at(name, 0);
    }
    return script;
  }

  /** The most fabrics that a run has open. */
  long fabrics() {
    return commands.stream()
        .filter(c -> c.verb.equals("endpoint") || c.verb.equals("listen"))
        .count();
  }

  private void add(int number, String text) {
    if (text.isEmpty() || text.startsWith("#")) {
      return;
    }
    String[] parts = text.split("\\s+", 3);
    if (!parts[0].equals("repeat")) {
      makeRoom(1, text);
      commands.add(command(number, text));
      return;
    }
    if (parts.length < 3) {
      throw Stop.malformed("repeat takes a count and a command");
    }
    int times = Numbers.within(parts[1], 0, MAX_COMMANDS);
    makeRoom(times, parts[2].replace("$", Integer.toString(times)));
    // A line that runs no times is checked all the same.
    for (int time = 1; time <= Math.max(times, 1); time++) {
      Command command = command(number, parts[2].replace("$", Integer.toString(time)));
      if (times > 0) {
        commands.add(command);
      }
    }
  }

  /** Refuses a line that is too much, before any time or memory goes into its repeats. */
  private void makeRoom(int times, String command) {
    expandedChars += (long) times * command.length();
    requireAtMost(commands.size() + (long) times, MAX_COMMANDS, "commands");
    requireAtMost(expandedChars, MAX_EXPANDED_CHARS, "characters");
  }

  private static void requireAtMost(long amount, int limit, String unit) {
    if (amount > limit) {
      throw Stop.malformed(
          "with its repeats the scenario comes to "
              + amount
              + " "
              + unit
              + ", and the limit is "
              + limit
              + "; repeat less, or split it");
    }
  }

  private Command command(int number, String text) {
    Line line = new Line(text);
    String verb = line.word("a command");
    if (verb.equals("use") != (hints == null)) {
      throw Stop.malformed(
          "the first command, and no other, must be 'use'; this is '" + verb + "'");
    }
    Step step;
    if (hints == null) {
      hints = Vocabulary.hints(line);
      step = Step.of(Run::checkSupport);
    } else {
      step = Commands.parse(verb, line, hints.endpointType() == EndpointType.CONNECTED);
    }
    line.end();
    return new Command(number, verb, step, line.expected());
  }

  Verdict run(Job job, Function<Hints, Fabric> fabrics) throws InterruptedException {
    if (malformed != null) {
      return malformed;
    }
    int line = 0;
    try (Run run = new Run(job, fabrics, requireNonNull(hints))) {
      for (Command command : commands) {
        line = command.line;
        Result result = attempt(command.step, run);
        if (!command.expected.matches(result)) {
          throw Stop.failed(command.verb + " gave " + result + ", expected " + command.expected);
        }
      }
      run.rounds().settle();
      run.pending().requireNone(owner -> !owner.isIgnored(), "at the end of the file");
      line = 0;
    } catch (Stop stop) {
      return stop.at(name, line);
    } catch (RuntimeException e) {
      Loggers.of(Scenario.class).warn("{}:{}: the provider threw", name, line, e);
      return Stop.failed("the provider threw " + e).at(name, line);
    }
    return new Verdict(name, Verdict.Outcome.PASSED, 0, "");
  }

  private static Result attempt(Step step, Run run) throws InterruptedException {
    try {
      return step.run(run);
    } catch (RuntimeException e) {
      return Result.ofRefusal(e).orElseThrow(() -> e);
    }
  }
}
