package io.jfabric.mpi.file;

import io.jfabric.mpi.data.Operator;
import io.jfabric.mpi.data.Payload;
import io.jfabric.mpi.data.ScratchPool;
import java.util.ArrayList;
import java.util.List;

/**
 * The steps of a collective read or write. If the ranks' runs are short and together dense, it is
 * two-phase I/O: in each round, a few ranks each aggregate one range of the file, and the others
 * send them their runs there. Otherwise each rank moves its own data.
 */
final class CollectiveAccess {
  /** From this mean length, a system call for each run costs less than the exchange. */
  private static final long LONG_RUN_BYTES = 32 << 10;

  /** Data that fills less than one part in so many of its range is too sparse to aggregate. */
  private static final long MAX_SPARSITY = 16;

  /** Data that fills its range more often than this would take the aggregators too much memory. */
  private static final long MAX_OVERLAP = 4;

  /** A header is the words of a rank's runs in an aggregator's range, and their bytes. */
  private static final int HEADER_WORDS = 2;

  /** This rank's data in an aggregator's range. */
  private record Share(int aggregator, Piece piece, long at, long bytes) {}

  /** Another rank's data in this aggregator's range. */
  private record Client(int rank, Piece piece, long at, long bytes) {}

  private final FileTask task;
  private final ScratchPool scratch;
  private final FileIo io;
  private final Access access;
  private final List<Share> shares = new ArrayList<>();
  private final List<Client> clients = new ArrayList<>();
  private final List<Payload> roundPayloads = new ArrayList<>();
  private long bytes;
  private long roundStart;
  private long end;
  private long bufferBytes;
  private int aggregators;

  private CollectiveAccess(FileTask task, ScratchPool scratch, FileIo io, Access access) {
    this.task = task;
    this.scratch = scratch;
    this.io = io;
    this.access = access;
  }

  /** Adds all the steps, the agreement on errors included. */
  static void add(FileTask task, ScratchPool scratch, FileIo io, Access access, Aggregation hints) {
    new CollectiveAccess(task, scratch, io, access).addSurvey(hints);
  }

  private void addSurvey(Aggregation hints) {
    FileLayout layout = access.layout();
    boolean empty = access.bytes() == 0 || layout.isEmpty();
    long[] fileBytes = {0};
    if (!access.writes()) {
      task.attempt(() -> fileBytes[0] = io.size());
    }
    long[] highest = {
      empty ? -Long.MAX_VALUE : -layout.offsetOf(access.position()),
      empty ? 0 : layout.offsetOf(access.position() + access.bytes() - 1) + 1,
      fileBytes[0],
      !empty && hasShortRuns() ? 1 : 0,
      !empty && !layout.isAscending() ? 1 : 0,
      hints.bufferBytes(),
      hints.maxAggregators()
    };
    task.addAllReduce(Operator.MAX, highest);
    task.then(
        () -> {
          roundStart = -highest[0];
          end = access.writes() ? highest[1] : Math.min(highest[1], highest[2]);
          bytes = access.bytesWithin(highest[2]);
          if (highest[3] == 1 && highest[4] == 0 && roundStart < end && task.size() > 1) {
            addDensityCheck(new Aggregation(highest[5], highest[6]));
          } else {
            transferAlone();
          }
        });
  }

  /** Judges by the start of the access. */
  private boolean hasShortRuns() {
    long sample = Math.min(access.bytes(), 4 * LONG_RUN_BYTES);
    long runs = access.layout().runs(access.position(), access.position() + sample).runCount();
    return (runs - 1) * LONG_RUN_BYTES > sample;
  }

  private void addDensityCheck(Aggregation agreed) {
    long[] total = {bytes};
    task.addAllReduce(Operator.SUM, total);
    task.then(
        () -> {
          long span = end - roundStart;
          if (span / MAX_SPARSITY > total[0] || total[0] / MAX_OVERLAP > span) {
            transferAlone();
            return;
          }
          bufferBytes = agreed.bufferBytes();
          long useful = Math.min(task.size(), Math.ceilDiv(span, bufferBytes));
          aggregators = (int) Math.min(useful, agreed.maxAggregators());
          addHeaders();
        });
  }

  private void transferAlone() {
    task.attempt(() -> io.transfer(access, bytes));
    conclude();
  }

  private void conclude() {
    task.transferred(access, bytes);
    task.addErrorAgreement();
  }

  /** Starts a round. */
  private void addHeaders() {
    boolean aggregates = false;
    for (int i = 0; i < aggregators && roundStart < end; i++) {
      int aggregator = (int) ((long) i * task.size() / aggregators);
      long from = positionAt(roundStart);
      roundStart += Math.min(bufferBytes, end - roundStart);
      long to = positionAt(roundStart);
      Piece piece = access.piece(from, to);
      long words = (long) piece.runs().groups() * Runs.GROUP_WORDS;
      shares.add(new Share(aggregator, piece, from - access.position(), to - from));
      if (aggregator == task.me()) {
        aggregates = true;
      } else {
        task.send(aggregator, FileTask.bindWords(roundPayload(), words, to - from));
      }
    }
    long[] headers = new long[aggregates ? task.size() * HEADER_WORDS : 0];
    Payload received = FileTask.bindWords(roundPayload(), headers);
    long headerBytes = HEADER_WORDS * Long.BYTES;
    for (int rank = 0; aggregates && rank < task.size(); rank++) {
      if (rank != task.me()) {
        task.receive(rank, received, rank * headerBytes, headerBytes);
      }
    }
    task.then(() -> addExchange(headers));
  }

  private long positionAt(long offset) {
    return Math.clamp(
        access.layout().positionAt(offset), access.position(), access.position() + bytes);
  }

  private void addExchange(long[] headers) {
    long stagedBytes = 0;
    for (int at = 1; at < headers.length; at += HEADER_WORDS) {
      stagedBytes += headers[at];
    }
    Payload staged = roundPayload().bindScratch(stagedBytes);
    long at = 0;
    for (int rank = 0; rank < headers.length / HEADER_WORDS; rank++) {
      long[] words = new long[(int) headers[rank * HEADER_WORDS]];
      long clientBytes = headers[rank * HEADER_WORDS + 1];
      if (clientBytes > 0) {
        task.receive(rank, FileTask.bindWords(roundPayload(), words));
        clients.add(
            new Client(
                rank,
                new Piece(new Runs(words), staged.segment(), staged.offset() + at),
                at,
                clientBytes));
        at += clientBytes;
      }
    }
    for (Share share : shares) {
      if (share.aggregator != task.me()) {
        task.send(share.aggregator, FileTask.bindWords(roundPayload(), share.piece.runs().words()));
      }
    }
    if (access.writes()) {
      addData(staged);
      task.then(
          () -> {
            task.attempt(() -> io.writeTogether(piecesInRankOrder()));
            endRound();
          });
    } else {
      task.then(
          () -> {
            task.attempt(() -> io.readTogether(piecesInRankOrder()));
            addData(staged);
            task.then(this::endRound);
          });
    }
  }

  private void addData(Payload staged) {
    for (Client client : clients) {
      move(!access.writes(), client.rank, staged, client.at, client.bytes);
    }
    for (Share share : shares) {
      if (share.aggregator != task.me()) {
        move(access.writes(), share.aggregator, access.data(), share.at, share.bytes);
      }
    }
  }

  private void move(boolean sends, int rank, Payload data, long at, long length) {
    if (sends) {
      task.send(rank, data, at, length);
    } else {
      task.receive(rank, data, at, length);
    }
  }

  private List<Piece> piecesInRankOrder() {
    List<Piece> pieces = new ArrayList<>(clients.stream().map(Client::piece).toList());
    int below = (int) clients.stream().filter(client -> client.rank < task.me()).count();
    for (Share share : shares) {
      if (share.aggregator == task.me()) {
        pieces.add(below, share.piece);
      }
    }
    return pieces;
  }

  private void endRound() {
    shares.clear();
    clients.clear();
    roundPayloads.forEach(Payload::release);
    roundPayloads.clear();
    if (roundStart < end) {
      addHeaders();
    } else {
      conclude();
    }
  }

  private Payload roundPayload() {
    Payload payload = new Payload(scratch);
    roundPayloads.add(payload);
    return payload;
  }
}
