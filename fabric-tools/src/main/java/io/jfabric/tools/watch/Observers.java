package io.jfabric.tools.watch;

import io.jfabric.Endpoint;
import io.jfabric.ErrorCode;
import io.jfabric.Layer;
import io.jfabric.core.observe.MessageView;
import io.jfabric.core.observe.Observer;
import io.jfabric.core.observe.OperationView;
import org.jspecify.annotations.Nullable;

/** Two observers of one domain. */
public final class Observers implements Observer {
  private final Observer first;
  private final Observer second;

  private Observers(Observer first, Observer second) {
    this.first = first;
    this.second = second;
  }

  /** Null if both are. */
  public static @Nullable Observer of(@Nullable Observer first, @Nullable Observer second) {
    return first == null ? second : second == null ? first : new Observers(first, second);
  }

  @Override
  public boolean isChecking() {
    return first.isChecking() || second.isChecking();
  }

  @Override
  public void layer(Layer layer) {
    first.layer(layer);
    second.layer(layer);
  }

  @Override
  public void opened(Endpoint endpoint) {
    first.opened(endpoint);
    second.opened(endpoint);
  }

  @Override
  public void closing(Endpoint endpoint) {
    first.closing(endpoint);
    second.closing(endpoint);
  }

  @Override
  public void posted(OperationView operation) {
    first.posted(operation);
    second.posted(operation);
  }

  @Override
  public void unexpected(Endpoint endpoint, MessageView message) {
    first.unexpected(endpoint, message);
    second.unexpected(endpoint, message);
  }

  @Override
  public void filling(OperationView receive, MessageView message) {
    first.filling(receive, message);
    second.filling(receive, message);
  }

  @Override
  public void matched(OperationView receive, MessageView message) {
    first.matched(receive, message);
    second.matched(receive, message);
  }

  @Override
  public void completed(OperationView operation, @Nullable ErrorCode error) {
    first.completed(operation, error);
    second.completed(operation, error);
  }

  @Override
  public void dropped(OperationView operation) {
    first.dropped(operation);
    second.dropped(operation);
  }

  @Override
  public void blocked(String subject, @Nullable Object label) {
    first.blocked(subject, label);
    second.blocked(subject, label);
  }

  @Override
  public void unblocked() {
    first.unblocked();
    second.unblocked();
  }

  @Override
  public void finding(String finding) {
    first.finding(finding);
    second.finding(finding);
  }

  @Override
  public void warning(String finding) {
    first.warning(finding);
    second.warning(finding);
  }
}
