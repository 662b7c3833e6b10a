// Cyst or bullae
// definition: A thin-walled air space in the lung: a cyst, bulla, bleb or pneumatocele.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'lung_cyst'})
RETURN f.id AS finding
