package io.jfabric.tools.profile;

import io.jfabric.Job;
import io.jfabric.Profiler;
import io.jfabric.core.observe.Observer;
import io.jfabric.tools.profile.Span.Activity;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Records one rank, simulated or real. Every call is counted. A real rank that calls faster than
 * its budget allows has only some timed, and the others cost a few loads and stores. Thread-safe.
 * The clock is read outside the monitor, which a simulation enters with its own lock held.
 */
public final class RankRecorder implements Profiler {
  /** Timing a call takes some microseconds: so many may be timed at once, then one a period. */
  private static final long BURST_CALLS = 10_000;

  private static final long BUDGET_PERIOD_NANOS = 250_000;
  private static final int NAMED_THREADS = 16;
  private static final int MIN_SPANS = 128;
  private static final int MAX_REAL_SPANS = 40_000;
  private static final int BINS_IN_ALL = 1 << 16;

  /** How often {@link #tick} is due. */
  public static final long TICK_NANOS = 20_000_000;

  final LongSupplier clock;

  /** Guarded by this. */
  final LogWriter writer;

  final boolean simulated;
  private final RankLog log;
  private final Callers callers;
  private final ThreadLocal<Strand> strand = ThreadLocal.withInitial(this::newStrand);
  private final List<Strand> strands = new ArrayList<>(1);
  private int pruneAt = 64;

  /** A rank enters one at a time. */
  private long barriers;

  /** Spares the thread that calls most, which is the first, the search for its strand. */
  private @Nullable Strand first;

  /** The time up to which the budget has been spent. */
  private long spentUntilNanos;

  /**
   * Starts to record.
   *
   * @param traced whether a trace is to be written, which holds more than a page
   */
  public RankRecorder(
      int rank, int ranks, boolean simulated, boolean traced, LongSupplier clock, Callers callers) {
    this.simulated = simulated;
    this.clock = clock;
    this.callers = callers;
    long startNanos = simulated ? 0 : clock.getAsLong();
    int spans = Math.max(MIN_SPANS, (traced ? 700_000 : 200_000) / ranks);
    Density density = new Density(startNanos, Math.clamp(BINS_IN_ALL / ranks, 64, 1024));
    log =
        new RankLog(
            rank,
            startNanos,
            new Timeline(simulated ? spans : Math.min(spans, MAX_REAL_SPANS), density));
    writer = new LogWriter(log);
    spentUntilNanos = startNanos - BURST_CALLS * BUDGET_PERIOD_NANOS;
  }

  /** For one domain. */
  public Observer newObserver() {
    return new DomainRecorder(this);
  }

  @Override
  public void enter(String call, long bytes) {
    Strand own = strand();
    if (own.depth++ == 0) {
      CallCounter counter = own.cached(call);
      if (counter == null) {
        counter = findCounter(own, call);
      }
      if (own.call != call) {
        own.call = call;
      }
      counter.calls++;
      if (--counter.untilSample <= 0) {
        beginSample(own, counter, bytes);
      }
    } else if (own.sample != null && own.sample.sumsInnerBytes) {
      own.sample.bytes += bytes;
    }
    if (call == BARRIER) {
      own.barrierDepth = own.depth;
      beginWait(own, "the job's barrier");
    }
  }

  @Override
  public void exit() {
    Strand own = strand();
    if (own.barrierDepth == own.depth) {
      endBarrier(own);
    }
    if (--own.depth == 0 && own.sample != null) {
      endSample(own, own.sample);
    }
  }

  @Override
  public Job.Region region(String name) {
    return new OpenRegion(name);
  }

  /** Has the next call timed of any name that has become rare since its last sample. */
  public synchronized void tick(long nowNanos) {
    for (Strand each : strands) {
      for (CallCounter counter : each.counters) {
        if (counter.latest != null && nowNanos - counter.latest.endNanos > TICK_NANOS) {
          counter.untilSample = 0;
        }
      }
    }
  }

  public synchronized void collectorPaused(String name, long startNanos, long endNanos) {
    if (endNanos > log.startNanos) {
      long start = Math.max(startNanos, log.startNanos);
      log.pausedNanos += endNanos - start;
      log.timeline.add(
          new Span(
              Activity.COLLECTOR_PAUSE, 0, writer.name(name), Span.NONE, start, endNanos, null));
    }
  }

  /** The calling thread has charged a simulation with computing. */
  public synchronized void computed(long startNanos, long endNanos) {
    Strand own = strand();
    endPause(own, null);
    log.computedNanos += endNanos - startNanos;
    log.timeline.add(span(own, Activity.COMPUTING, "computing", startNanos, endNanos, null));
  }

  /** The calling thread of a simulation has been stopped. Polls in a row make one span. */
  public synchronized void paused(String waitingFor, long startNanos, long endNanos) {
    Strand own = strand();
    if (own.waitDepth > 0 || endNanos <= startNanos) {
      return;
    }
    Activity activity =
        waitingFor.endsWith("polling")
            ? Activity.POLLING
            : waitingFor.contains("sleep") ? Activity.SLEEPING : Activity.WAITING;
    Span last = own.pause;
    if (last != null && activity == Activity.POLLING) {
      own.pause =
          new Span(activity, own.number, last.name(), last.row(), last.start(), endNanos, null);
      return;
    }
    endPause(own, null);
    if (activity == Activity.SLEEPING) {
      log.timeline.add(span(own, activity, "sleeping", startNanos, endNanos, null));
      return;
    }
    Callers.Caller caller = callers.of(own.depth > 0 ? own.call : Callers.UNNAMED);
    if (caller != null) {
      own.pause =
          span(own, activity, "waiting for " + waitingFor, startNanos, endNanos, null)
              .inRow(writer.row(caller).index);
      own.pauseIsCall = own.depth == 0;
      if (activity != Activity.POLLING) {
        endPause(own, null);
      }
    }
  }

  /** The log so far, with the waits that are under way cut off at its end. */
  public synchronized RankLog snapshot(long endNanos) {
    record Open(Strand strand, Row row, int callName, Span span) {}
    List<Open> open = new ArrayList<>();
    for (Strand each : strands) {
      endPause(each, null);
      long sinceNanos = each.waitSinceNanos;
      Callers.Caller caller =
          sinceNanos == Strand.NEVER ? null : callers.of(each.call, each.thread);
      if (caller != null && sinceNanos < endNanos) {
        Row row = writer.row(caller);
        Span wait = span(each, Activity.WAITING, nameOfWait(each), sinceNanos, endNanos, null);
        open.add(new Open(each, row, writer.name(row.name), wait.inRow(row.index)));
      }
    }
    RankLog copy = log.copy();
    copy.endNanos = endNanos;
    for (Open wait : open) {
      Row row = copy.rows.get(wait.row.index);
      row.count++;
      row.nanos += wait.span.nanos();
      copy.addWait(row, wait.span, 1);
      copy.timeline.add(wait.span);
      copy.timeline.add(
          new Span(
              Activity.CALL,
              wait.strand.number,
              wait.callName,
              row.index,
              wait.span.start(),
              endNanos,
              null));
    }
    strands.forEach(each -> addUntimed(each, endNanos, copy));
    return copy;
  }

  synchronized boolean isInCall() {
    return strands.stream().anyMatch(each -> each.depth > 0);
  }

  Strand strand() {
    Strand likely = first;
    return likely != null && likely.thread == Thread.currentThread() ? likely : strand.get();
  }

  void beginWait(Strand own, @Nullable Object label) {
    if (own.waitDepth++ == 0) {
      if (own.waitLabel != label) {
        own.waitLabel = label;
      }
      own.waitSinceNanos = clock.getAsLong();
    }
  }

  /** Whether a wait that ends now must be recorded. */
  boolean isWorthRecording(Strand own, long nowNanos) {
    return own.sample != null || nowNanos - own.waitSinceNanos >= Sample.LONG_NANOS;
  }

  /** Keeps a wait until its call is over, when that call's line is looked up. */
  synchronized void addWait(Strand own, long endNanos, Span.@Nullable Cause cause) {
    endPause(own, null);
    Sample sample = own.sample;
    if (sample == null) {
      sample = new Sample(false, 0);
      sample.startNanos = own.waitSinceNanos;
      own.sample = sample;
      own.sampleStandsForOthers = false;
    }
    boolean shown = sample.detailed || endNanos - own.waitSinceNanos >= Sample.LONG_NANOS;
    int name = shown ? writer.name(nameOfWait(own)) : Span.NONE;
    sample.waits.add(
        new Span(
            Activity.WAITING, own.number, name, Span.NONE, own.waitSinceNanos, endNanos, cause));
  }

  synchronized void endPause(Strand own, Span.@Nullable Cause cause) {
    Span pause = own.pause;
    if (pause == null) {
      return;
    }
    own.pause = null;
    Span wait =
        new Span(
            pause.activity(),
            own.number,
            pause.name(),
            pause.row(),
            pause.start(),
            pause.end(),
            cause);
    Row row = log.rows.get(wait.row());
    if (own.pauseIsCall) {
      row.count++;
      row.nanos += wait.nanos();
      own.callNanos += wait.nanos();
    }
    log.addWait(row, wait, 1);
    log.timeline.add(wait);
  }

  private void endBarrier(Strand own) {
    own.barrierDepth = 0;
    if (--own.waitDepth == 0) {
      long nowNanos = clock.getAsLong();
      addWait(
          own,
          nowNanos,
          new Span.Cause(Reason.IMBALANCE, Span.EVERYBODY, false, barriers++, nowNanos));
      own.waitSinceNanos = Strand.NEVER;
    }
  }

  private synchronized CallCounter findCounter(Strand own, String call) {
    if (own.counters.isEmpty()) {
      log.callingThreads++;
    }
    return own.counter(call);
  }

  private void beginSample(Strand own, CallCounter counter, long bytes) {
    Sample sample = new Sample(counter.timesEveryCall(), bytes);
    own.sample = sample;
    own.sampleStandsForOthers = true;
    sample.startNanos = clock.getAsLong();
  }

  private void endSample(Strand own, Sample sample) {
    sample.endNanos = clock.getAsLong();
    own.sample = null;
    Callers.Caller caller = callers.of(own.call);
    synchronized (this) {
      CallCounter counter = own.counter(own.call);
      counter.recorded++;
      if (caller != null) {
        record(own, sample, writer.row(caller));
      }
      if (own.sampleStandsForOthers) {
        replaceSample(own, counter, sample);
      } else if (caller != null && counter.latest != null && counter.latest.row == sample.row) {
        log.rows.get(sample.row).bytes += counter.latest.bytes;
      }
    }
  }

  private void record(Strand own, Sample sample, Row row) {
    long nanos = sample.endNanos - sample.startNanos;
    sample.row = row.index;
    row.count++;
    row.nanos += nanos;
    row.bytes += sample.bytes;
    own.callNanos += nanos;
    boolean shown = sample.detailed || nanos >= Sample.LONG_NANOS;
    if (shown && nanos > 0) {
      log.timeline.add(
          span(own, Activity.CALL, row.name, sample.startNanos, sample.endNanos, null)
              .inRow(row.index));
    }
    for (Span wait : sample.waits) {
      log.addWait(row, wait, 1);
      if (wait.name() != Span.NONE) {
        log.timeline.add(wait.inRow(row.index));
      }
    }
    sample.messages.forEach(message -> log.timeline.add(message.inRow(row.index)));
    sample.messages.clear();
  }

  private void replaceSample(Strand own, CallCounter counter, Sample sample) {
    Sample before = counter.latest;
    long untimed = counter.calls - counter.recorded;
    counter.recorded = counter.calls;
    counter.latest = sample;
    if (before != null) {
      own.callNanos += before.standFor(untimed, sample.startNanos, log);
    }
    if (before == null || simulated || (counter.timesEveryCall() && spendBudget(sample.endNanos))) {
      counter.untilSample = 0;
    } else {
      counter.plan(untimed + 1, sample.endNanos - before.endNanos);
    }
  }

  private boolean spendBudget(long nowNanos) {
    long next =
        Math.max(spentUntilNanos, nowNanos - BURST_CALLS * BUDGET_PERIOD_NANOS)
            + BUDGET_PERIOD_NANOS;
    if (next > nowNanos) {
      return false;
    }
    spentUntilNanos = next;
    return true;
  }

  private static void addUntimed(Strand of, long untilNanos, RankLog into) {
    for (CallCounter counter : of.counters) {
      long underWay = of.depth > 0 && counter.name.equals(of.call) ? 1 : 0;
      if (counter.latest != null) {
        var _ =
            counter.latest.standFor(counter.calls - counter.recorded - underWay, untilNanos, into);
      }
    }
  }

  private synchronized Strand newStrand() {
    if (strands.size() >= pruneAt) {
      for (Strand ended : strands.stream().filter(each -> !each.thread.isAlive()).toList()) {
        endPause(ended, null);
        addUntimed(ended, simulated ? 0 : clock.getAsLong(), log);
        ended.counters.clear();
      }
      strands.removeIf(each -> each.counters.isEmpty() && !each.thread.isAlive());
      pruneAt = 2 * strands.size() + 64;
    }
    if (log.threads.size() < NAMED_THREADS) {
      log.threads.add(
          log.threads.size() < NAMED_THREADS - 1
              ? Thread.currentThread().getName()
              : "other threads");
    }
    Strand made = new Strand(log.threads.size() - 1);
    strands.add(made);
    if (first == null) {
      first = made;
    }
    return made;
  }

  private static String nameOfWait(Strand of) {
    return "waiting for " + of.waitLabel;
  }

  private Span span(
      Strand own,
      Activity activity,
      String name,
      long start,
      long end,
      Span.@Nullable Cause cause) {
    return new Span(activity, own.number, writer.name(name), Span.NONE, start, end, cause);
  }

  private final class OpenRegion implements Job.Region {
    private final String name;
    private final Strand own = strand();
    private final long callNanosBefore = own.callNanos;
    private final long startNanos = clock.getAsLong();
    private boolean closed;

    OpenRegion(String name) {
      this.name = name;
    }

    @Override
    public void close() {
      long endNanos = clock.getAsLong();
      synchronized (RankRecorder.this) {
        if (closed) {
          return;
        }
        closed = true;
        Row row = writer.region(name);
        row.count++;
        row.nanos += endNanos - startNanos;
        row.callNanos += own.callNanos - callNanosBefore;
        if (endNanos - startNanos > log.timeline.droppedUpToNanos()) {
          log.timeline.add(span(own, Activity.REGION, row.name, startNanos, endNanos, null));
        }
      }
    }
  }
}
