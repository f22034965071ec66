package io.jfabric.hardening;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Address;
import io.jfabric.AtomicOperator;
import io.jfabric.AtomicType;
import io.jfabric.Operation;
import io.jfabric.Peer;
import io.jfabric.core.memory.Rights;
import io.jfabric.core.spi.Device;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.Nic;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;
import io.jfabric.transports.shm.ShmProvider;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A real peer's files, damaged before and while a live {@code shm} endpoint uses them: the link
 * file with its rings, both control pages, and a region. It knows their names and no layout.
 */
final class ShmFilesTarget implements Target {
  private static final List<Long> WORDS =
      List.of(0L, 1L, -1L, 3L, 64L, 4096L, 1L << 31, Long.MAX_VALUE, Long.MIN_VALUE);
  private static final List<Long> SIZES =
      List.of(0L, 15L, 4095L, 4096L, 4097L, 69_632L, 69_633L, 69_634L, 135_168L);
  private static final int MOST_STEPS = 24;

  private final Scratch scratch = new Scratch();
  private final LiveEndpoint live = new LiveEndpoint("shm", scratch.folder());
  private final Device device =
      new ShmProvider().openDevice(LiveEndpoint.hints("shm", scratch.folder()).build());
  private long key = Device.MAPPABLE_KEY;

  ShmFilesTarget() throws IOException {}

  @Override
  public void accept(byte[] input) throws IOException {
    Choices choices = new Choices(input);
    key += 4;
    Peer peer;
    try (Nic nic = device.openNic(_ -> new Deaf(), true);
        var _ = device.allocate(key, 64, Rights.READ | Rights.WRITE)) {
      peer = live.vector.insert(nic.address());
      Link link = nic.connect(live.endpoint.address(), new Deaf());
      Path ours = folderOf(live.endpoint.address());
      Path theirs = folderOf(nic.address());
      List<Path> paths =
          List.of(
              find(ours, "link-"),
              find(theirs.getParent(), "region-"),
              theirs.resolve("control"),
              ours.resolve("control"));
      if (choices.below(4) == 3) {
        replace(choices.of(paths.subList(0, 3)), choices);
      }
      List<RandomAccessFile> files = new ArrayList<>();
      try {
        for (Path path : paths) {
          if (Files.isRegularFile(path)) {
            files.add(new RandomAccessFile(path.toFile(), "rw"));
          }
        }
        byte[] stamp = Arrays.copyOf(Files.readAllBytes(paths.getLast()), 16);
        for (int step = 0; step < MOST_STEPS && choices.remain(); step++) {
          step(choices, files, link, peer);
        }
        // The next input's peer has to connect.
        files.getLast().seek(0);
        files.getLast().write(stamp);
        live.assertStillServes();
      } finally {
        for (RandomAccessFile file : files) {
          file.close();
        }
      }
    }
    live.poll();
    live.endpoint.abort(peer);
    live.vector.remove(peer);
    // An offer stays if the damage took its signal away.
    try (DirectoryStream<Path> offers =
        Files.newDirectoryStream(folderOf(live.endpoint.address()), "link-*")) {
      for (Path offer : offers) {
        Files.delete(offer);
      }
    }
    live.clear();
    live.assertStillServes();
  }

  private void step(Choices choices, List<RandomAccessFile> files, Link link, Peer peer)
      throws IOException {
    switch (choices.below(8)) {
      case 0 -> live.poll();
      case 1 -> {
        int bytes = choices.of(List.of(8, 0, 600, 4096));
        long[] eager = new Header().start(FrameKind.EAGER, Header.TAGGED).word(1).words();
        link.send(eager, 2, MemorySegment.ofArray(new byte[bytes]), 0, bytes, true);
      }
      case 2 -> {
        long offset = choices.word(WORDS) & Long.MAX_VALUE & -8;
        Operation operation =
            switch (choices.below(4)) {
              case 0 -> Operation.create().read(peer, key, offset).buffer(live.landing());
              case 1 -> Operation.create().write(peer, key, offset).buffer(live.landing());
              case 2 ->
                  Operation.create()
                      .atomic(peer, key, offset, AtomicOperator.SUM, AtomicType.INT64)
                      .buffer(live.landing());
              default ->
                  Operation.create().send(peer).buffer(MemorySegment.ofArray(new byte[4096]));
            };
        assertThat(live.endpoint.tryPost(operation)).isTrue();
      }
      default -> damage(choices.of(files), choices);
    }
  }

  /** Overwrites up to a word, most likely near the start of a page or of a cache line. */
  private static void damage(RandomAccessFile file, Choices choices) throws IOException {
    long position =
        choices.of(List.of(0L, 4096L, 36_864L))
            + choices.below(32) * (choices.yes() ? 64L : 4L)
            + choices.below(4);
    int bytes = choices.of(List.of(1, 4, 8));
    if (position + bytes <= file.length()) {
      file.seek(position);
      file.write(bytesOf(choices.word(WORDS)), 0, bytes);
    }
  }

  /** Puts something else under a file's name, before the endpoint has opened it. */
  private void replace(Path path, Choices choices) throws IOException {
    byte[] content = Files.readAllBytes(path);
    Files.delete(path);
    switch (choices.below(4)) {
      case 0 -> {
        if (path.getFileName().toString().startsWith("link-")) {
          Files.write(
              path.resolveSibling("link-" + addressOf(live.endpoint.address()) + "-0"), content);
        }
      }
      case 1 -> Files.createDirectory(path);
      default -> {
        byte[] resized = Arrays.copyOf(content, choices.of(SIZES).intValue());
        if (resized.length >= 16 && choices.yes()) {
          System.arraycopy(bytesOf(resized.length), 0, resized, 8, Long.BYTES);
        }
        Files.write(path, resized);
      }
    }
  }

  private static byte[] bytesOf(long word) {
    return ByteBuffer.allocate(Long.BYTES).order(ByteOrder.nativeOrder()).putLong(word).array();
  }

  private static String addressOf(Address nic) {
    return nic.toString().substring("shm://".length());
  }

  private Path folderOf(Address nic) {
    return scratch.folder().resolve("jfabric-" + addressOf(nic).replace('.', '/'));
  }

  private static Path find(Path folder, String prefix) throws IOException {
    try (DirectoryStream<Path> found = Files.newDirectoryStream(folder, prefix + "*")) {
      return found.iterator().next();
    }
  }

  @Override
  public void close() throws IOException {
    device.close();
    live.close();
    scratch.close();
  }
}
