<?xml version="1.0" encoding="utf-8"?>
{% set base = address ~ "/" if address else "" %}
<feed xmlns="http://www.w3.org/2005/Atom">
<title>Pressbox editions{{ " (simulated)" if simulated }}</title>
<id>{{ base or "urn:pressbox:" }}feed.xml</id>
<link rel="self" href="{{ base }}feed.xml"/>
<link href="{{ base }}index.html"/>
<author><name>Pressbox</name></author>
<updated>{{ entries | map(attribute="published_at") | max }}</updated>
{% for edition in entries %}
{% set page = edition.league | urlencode ~ "/editions/" ~ edition.as_of ~ ".html" %}
<entry>
<title>{{ edition.title }} power rankings, {{ edition.as_of | long_day }}{{ " (replayed)" if not edition.live }}</title>
<id>{{ base or "urn:pressbox:" }}{{ page }}</id>
<link href="{{ base }}{{ page }}"/>
<updated>{{ edition.published_at }}</updated>
<summary>{% for rank, name in edition.best %}{{ rank }}. {{ name }}{{ ", " if not loop.last }}{% endfor %}</summary>
</entry>
{% endfor %}
</feed>
