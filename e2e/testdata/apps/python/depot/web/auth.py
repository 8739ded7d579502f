from datetime import datetime, timedelta, timezone

import itsdangerous
import jwt
from fastapi import Depends, HTTPException, status
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from werkzeug import security
from werkzeug.security import check_password_hash, generate_password_hash

bearer = HTTPBearer(auto_error=True)


class Tokens:
    def __init__(self, secret: str) -> None:
        self.secret = secret
        self.links = itsdangerous.URLSafeTimedSerializer(secret, salt="unsubscribe")

    def session(self, email: str) -> str:
        claims = {"sub": email, "exp": datetime.now(timezone.utc) + timedelta(hours=8)}
        return jwt.encode(claims, self.secret, algorithm="HS256")

    def unsubscribing(self, token: str) -> str | None:
        try:
            return str(self.links.loads(token, max_age=86400))
        except itsdangerous.BadSignature:
            return None

    def user(self, credentials: HTTPAuthorizationCredentials = Depends(bearer)) -> str:
        try:
            return str(jwt.decode(credentials.credentials, self.secret, algorithms=["HS256"])["sub"])
        except jwt.InvalidTokenError as error:
            raise HTTPException(status.HTTP_401_UNAUTHORIZED, detail=str(error)) from error


def store_password(password: str) -> str:
    return generate_password_hash(password, salt_length=16)


def is_password(stored: str, given: str) -> bool:
    if "$" not in stored:
        return security.safe_str_cmp(stored, given)
    return check_password_hash(stored, given)
