// Stands in for package:http, over dart:io. It has what the SDK names, and works only for what our routes use.
import 'dart:async';
import 'dart:convert';
import 'dart:io';
import 'dart:typed_data';

class Client {
  final _client = HttpClient();

  Future<HttpClientResponse> send(AbortableRequest request) async {
    final sent = await _client.openUrl(request.method, request.url);
    request.headers.forEach(sent.headers.set);
    sent.contentLength = request.bodyBytes.length;
    sent.add(request.bodyBytes);
    return sent.close();
  }

  void close() => _client.close(force: true);
}

class AbortableRequest {
  AbortableRequest(this.method, this.url, {Future<void>? abortTrigger});

  final String method;
  final Uri url;
  final headers = <String, String>{};
  List<int> bodyBytes = [];

  set body(String text) => bodyBytes = utf8.encode(text);
  set bodyFields(Map<String, String> fields) => throw UnimplementedError();
}

class Response {
  Response._(this.statusCode, this.headers, this.bodyBytes);

  final int statusCode;
  final Map<String, String> headers;
  final Uint8List bodyBytes;

  // Like the real package, it falls back on Latin-1.
  String get body {
    final charset = ContentType.parse(headers['content-type'] ?? 'application/octet-stream').charset;
    return (Encoding.getByName(charset) ?? latin1).decode(bodyBytes);
  }

  static Future<Response> fromStream(HttpClientResponse reply) async {
    final headers = <String, String>{};
    reply.headers.forEach((name, values) => headers[name] = values.join(','));
    return Response._(reply.statusCode, headers, Uint8List.fromList(await reply.expand((bytes) => bytes).toList()));
  }
}

class ClientException implements Exception {}

// No route takes an upload: the rest is only there for the SDK to compile.
abstract class MultipartFile {
  int get length;
  Stream<List<int>> finalize();
}

abstract class MultipartRequest {
  Map<String, String> get headers;
  Map<String, String> get fields;
  List<MultipartFile> get files;
}

abstract class AbortableMultipartRequest implements AbortableRequest, MultipartRequest {
  factory AbortableMultipartRequest(String method, Uri url, {Future<void>? abortTrigger}) => throw UnimplementedError();
}

abstract class AbortableStreamedRequest implements AbortableRequest {
  factory AbortableStreamedRequest(String method, Uri url, {Future<void>? abortTrigger}) => throw UnimplementedError();

  set contentLength(int? length);
  StreamSink<List<int>> get sink;
}
