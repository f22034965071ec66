package io.jfabric.testkit.explore;

import static java.util.Objects.requireNonNull;

import io.jfabric.Address;
import io.jfabric.tools.watch.Post;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A peek that does not wait, such as {@code MPI_Iprobe}. */
record Peek(Receive receive, Matches matches) implements Question {
  private record Subject(
      Mailbox mailbox,
      boolean tagged,
      long tag,
      long ignore,
      @Nullable Address source,
      boolean consumes) {}

  @Override
  public SteeredDomain domain() {
    return receive.mailbox.domain;
  }

  @Override
  public Object subject() {
    Post post = receive.post;
    return new Subject(
        receive.mailbox, post.tagged, post.tag, post.ignore, receive.source, receive.consumes);
  }

  @Override
  public List<Answer> answers() {
    List<Answer> answers = new ArrayList<>();
    for (Send send : receive.mailbox.candidates(receive)) {
      answers.add(new Answer(send, matches.causeOf(receive, send)));
    }
    return answers;
  }

  @Override
  public boolean isCertain() {
    return receive.mailbox.candidates(receive).stream().anyMatch(send -> send.seen);
  }

  @Override
  public void watch(Decision decision, List<Answer> known) {
    matches.watch(decision, receive, known.stream().map(answer -> (Send) answer.value()).toList());
  }

  @Override
  public boolean isOpen() {
    return receive.isPosted();
  }

  @Override
  public void answer(Object value, Step step) {
    matches.match(receive, (Send) value, step);
  }

  @Override
  public void deny() {
    receive.mailbox.queue.refuse(requireNonNull(receive.view));
  }

  @Override
  public String describe(@Nullable Object value) {
    return value instanceof Send send
        ? receive.describeMatch(send)
        : "rank " + receive.post.rank + "'s " + receive.post + " finds nothing yet";
  }
}
