package io.jfabric.tools.picture;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A JSON object under construction. Its values are objects, lists, texts, numbers and flags. */
final class Json {
  private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

  Json with(String key, @Nullable Object value) {
    fields.put(key, value);
    return this;
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    write(this, text);
    return text.toString();
  }

  private static void write(@Nullable Object value, StringBuilder text) {
    String separator = "";
    if (value instanceof Json object) {
      text.append('{');
      for (Map.Entry<String, @Nullable Object> field : object.fields.entrySet()) {
        text.append(separator).append(Escapes.json(field.getKey())).append(':');
        write(field.getValue(), text);
        separator = ",";
      }
      text.append('}');
    } else if (value instanceof List<?> items) {
      text.append('[');
      for (Object item : items) {
        write(item, text.append(separator));
        separator = item instanceof Json ? ",\n" : ",";
      }
      text.append(']');
    } else if (value instanceof long[] numbers) {
      text.append(Arrays.toString(numbers).replace(" ", ""));
    } else {
      text.append(value instanceof String words ? Escapes.json(words) : String.valueOf(value));
    }
  }
}
