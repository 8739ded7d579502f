import decode, { InvalidTokenError, type JwtPayload } from "jwt-decode";

export interface Session {
  user: string;
  expires: Date;
}

export function readSession(token: string): Session | null {
  try {
    const { sub, exp = 0 } = decode<JwtPayload>(token);
    return sub ? { user: sub, expires: new Date(exp * 1000) } : null;
  } catch (error) {
    if (error instanceof InvalidTokenError) return null;
    throw error;
  }
}
