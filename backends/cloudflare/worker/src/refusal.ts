/** An error in the bridge's own format. */
export function refusal(status: number, code: string, error: string): Response {
  return Response.json({ error, code }, { status });
}
