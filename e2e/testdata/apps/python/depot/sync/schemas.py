from typing import Any

import marshmallow as ma
from marshmallow import Schema, fields, post_load, pprint, validate

from ..core import Release


class ReleaseSchema(Schema):
    project = fields.String(required=True, validate=validate.Length(min=1))
    version = fields.String(required=True, data_key="number")
    size = fields.Integer(strict=True, load_default=0)
    yanked = fields.Boolean(missing=False)

    class Meta:
        unknown = ma.EXCLUDE

    @post_load
    def build(self, data: dict[str, Any], **options: Any) -> Release:
        return Release(**data)


class ListingSchema(Schema):
    releases = fields.List(fields.Nested(ReleaseSchema))
    serial = fields.Integer(dump_default=0)

    @ma.pre_load(pass_many=True)
    def unwrap(self, data: dict[str, Any], **options: Any) -> Any:
        return data.get(self.context["envelope"], data)


def read_listing(document: dict[str, Any], debug: bool = False) -> list[Release]:
    schema = ListingSchema(context={"envelope": "result"})
    try:
        listing = schema.load(document, partial=True)
    except ma.ValidationError as error:
        if debug:
            pprint(error.messages)
        raise
    return list(listing["releases"])
