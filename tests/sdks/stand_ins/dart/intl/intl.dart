// Stands in for package:intl. No field is a date.
class DateFormat {
  DateFormat(String pattern);
}
