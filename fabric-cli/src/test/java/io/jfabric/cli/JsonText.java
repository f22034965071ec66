package io.jfabric.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Picks figures out of the JSON that the command writes. */
public record JsonText(String text) {
  /** The innermost objects that contain all the parts. */
  public List<JsonText> objectsWith(String... parts) {
    return Pattern.compile("\\{[^{}]*}")
        .matcher(text)
        .results()
        .map(MatchResult::group)
        .filter(object -> List.of(parts).stream().allMatch(object::contains))
        .map(JsonText::new)
        .toList();
  }

  /** The first such object. */
  public JsonText with(String... parts) {
    List<JsonText> found = objectsWith(parts);
    assertThat(found).as("objects with %s in %s", List.of(parts), text).isNotEmpty();
    return found.getFirst();
  }

  public double number(String name) {
    Matcher field = Pattern.compile('"' + name + "\": ?([-\\d.E]+)").matcher(text);
    assertThat(field.find()).as("%s in %s", name, text).isTrue();
    return Double.parseDouble(field.group(1));
  }
}
