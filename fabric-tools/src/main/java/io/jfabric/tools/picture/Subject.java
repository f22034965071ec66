package io.jfabric.tools.picture;

import io.jfabric.tools.profile.Profile;
import io.jfabric.tools.profile.Recording;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The run that a page, a trace or the figures are about.
 *
 * @param failure why it failed, if it did
 * @param gaps a sentence for each thing that the profile lacks and cannot tell of itself
 */
public record Subject(
    String program,
    Platform platform,
    Profile profile,
    @Nullable String failure,
    List<Recording.Mark> faults,
    List<String> gaps) {}
