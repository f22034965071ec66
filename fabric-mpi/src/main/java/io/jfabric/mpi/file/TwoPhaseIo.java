package io.jfabric.mpi.file;

import io.jfabric.mpi.data.Payload;
import io.jfabric.mpi.data.ScratchPool;
import java.util.ArrayList;
import java.util.List;

/**
 * The rounds of an aggregated read or write. In each, a few ranks take one range of the file each,
 * and the others send them their runs there and exchange the data with them.
 */
final class TwoPhaseIo {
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
  private final long bytes;
  private final Runnable whenOver;
  private final List<Share> shares = new ArrayList<>();
  private final List<Client> clients = new ArrayList<>();
  private final List<Payload> roundPayloads = new ArrayList<>();
  private long roundStart;
  private long end;
  private long bufferBytes;
  private int aggregators;

  /** Moves the first so many bytes of an access, and then runs an action that may add steps. */
  TwoPhaseIo(
      FileTask task, ScratchPool scratch, FileIo io, Access access, long bytes, Runnable whenOver) {
    this.task = task;
    this.scratch = scratch;
    this.io = io;
    this.access = access;
    this.bytes = bytes;
    this.whenOver = whenOver;
  }

  /** Adds the rounds for a range of the file. All ranks give the same arguments. */
  void addRounds(long startOffset, long endOffset, Aggregation agreed) {
    roundStart = startOffset;
    end = endOffset;
    bufferBytes = agreed.bufferBytes();
    long useful = Math.min(task.size(), Math.ceilDiv(end - roundStart, bufferBytes));
    aggregators = (int) Math.min(useful, agreed.maxAggregators());
    addHeaders();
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
      whenOver.run();
    }
  }

  private Payload roundPayload() {
    Payload payload = new Payload(scratch);
    roundPayloads.add(payload);
    return payload;
  }
}
